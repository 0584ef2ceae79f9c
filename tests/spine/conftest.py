import multiprocessing
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest
import toy_builder

# These tests start many pools; this spares each worker its imports.
multiprocessing.set_forkserver_preload(["toy_builder"])


@pytest.fixture(scope="session")
def expected(tmp_path_factory):
    """The files of an undisturbed build."""
    return toy_builder.contents(toy_builder.build(tmp_path_factory.mktemp("toy") / "out").folder)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def wait_until():
    def wait(condition):
        deadline = time.monotonic() + 120
        while not (result := condition()):
            assert time.monotonic() < deadline
            time.sleep(0.02)
        return result

    return wait


@pytest.fixture
def start_held_build(tmp_path, out, wait_until):
    """Start the toy command and return it, with its worker's id, once that worker is held."""
    started = []

    def start(*arguments):
        (tmp_path / "hold").touch()
        command = [sys.executable, toy_builder.__file__, "--out", out, "--control", tmp_path]
        process = subprocess.Popen(
            [*command, *arguments],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            process_group=0,
            # A shell's background jobs inherit an ignored Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        started.append(process)
        wait_until(lambda: any(tmp_path.glob("held-*")) or process.poll() is not None)
        assert process.poll() is None, process.stderr.read()
        return process, int(next(tmp_path.glob("held-*")).name.removeprefix("held-"))

    yield start
    for process in started:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.communicate()
