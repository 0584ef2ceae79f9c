"""OpenMP reads its settings once, as torch loads, so each script runs in a process of its own."""

import re
import subprocess
import sys

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="reads the report of GNU's OpenMP")
@pytest.mark.parametrize(
    ("script", "options", "setting"),
    [
        ("bart", ["--data", "conala_bodies", "--model", "."], "GOMP_SPINCOUNT = '0'"),
        ("plotcoder", ["--data", "juice_plots", "--max-steps", "1"], "OMP_NUM_THREADS = '1'"),
    ],
)
def test_a_baseline_does_not_spin_on_a_busy_core(
    sample, tmp_path, monkeypatch, script, options, setting
):
    for name in ("OMP_NUM_THREADS", "OMP_WAIT_POLICY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("OMP_DISPLAY_ENV", "VERBOSE")
    command = [sys.executable, "-m", f"codecorpora.baselines.{script}", *options, "--out", tmp_path]
    report = subprocess.run(command, cwd=sample, capture_output=True, text=True, check=False).stderr
    assert set(re.findall(setting.split()[0] + ".*", report)) == {setting}
