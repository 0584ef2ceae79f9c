import subprocess
import sys


def test_a_build_command_imports_no_heavy_library_and_leaves_pandas_usable(tmp_path):
    script = """
import sys, pyarrow
from codecorpora.cli import main
main(["build", "--sample", "--workers", "1"])
assert not {"pandas", "datasets", "torch"} & sys.modules.keys()
assert pyarrow.table({"a": [1]}).to_pandas().a.sum() == 1
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
