"""Check an install without extras against the checkout that is named as the argument.

Run it in a folder that holds the built sample.
"""

import importlib
import importlib.util
import subprocess
import sys
from pathlib import Path

import codecorpora
from codecorpora.command import EXTRAS

checkout, installed = Path(sys.argv[1]), Path(codecorpora.__file__).parent
assert not installed.is_relative_to(checkout), "this is the checkout, not the wheel"
assert importlib.util.find_spec("torch") is None, "torch is installed"

folders = ["src/codecorpora", "builders", "canonicalize", "baselines", "cards"]
tracked = subprocess.check_output(["git", "ls-files", "-z", *folders], cwd=checkout, text=True)
imported = 0
for name in filter(None, tracked.split("\0")):
    if (checkout / name).is_symlink():
        continue
    path = Path(name.removeprefix("src/codecorpora/"))
    assert (installed / path).is_file(), f"the wheel lacks {name}: list it in pyproject.toml"
    if path.suffix == ".py":
        module = ".".join(["codecorpora", *path.with_suffix("").parts]).removesuffix(".__init__")
        try:
            importlib.import_module(module)
            imported += 1
        except ModuleNotFoundError as error:
            if error.name not in EXTRAS or path.parts[0] != "baselines":
                raise
print(f"imported {imported} modules")

for command, extra in (
    (["codecorpora.baselines.bart"], "baselines"),
    (["codecorpora.baselines.plotcoder"], "baselines"),
    (["codecorpora", "build", "--sample", "--scheduler", "never-dialled"], "distributed"),
):
    result = subprocess.run([sys.executable, "-m", *command], capture_output=True, text=True)
    assert f'pip install ".[{extra}]"' in result.stderr, result.stderr
    assert "Traceback" not in result.stderr, result.stderr
