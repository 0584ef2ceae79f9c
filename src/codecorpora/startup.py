"""Start-up savings for processes that are ours alone: commands and their workers."""

import atexit
import gc
import os
import sys

lazy import pyarrow as pa


class _NoPandas:
    @staticmethod
    def find_spec(name: str, path: object, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name=name)


def start_lean() -> None:
    # Collecting garbage at exit takes a tenth of a second, and frees nothing that stays.
    atexit.register(gc.freeze)
    # NumPy would start a thread for each core. Our arrays are small, and the threads only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # pyarrow imports pandas, for over half a second, to see if its first input is a Series. It
    # looks only once, so let it look now and find nothing. `to_pandas` still works afterwards.
    sys.meta_path.insert(0, _NoPandas)
    try:
        pa.array([])
    finally:
        sys.meta_path.remove(_NoPandas)


def tune_for_building() -> None:
    start_lean()
    # Arrow's own allocator costs a tenth more time here, and a quarter more memory.
    pa.set_memory_pool(pa.system_memory_pool())
    # A shard is thousands of small lists and syntax trees, and few are in a cycle.
    gc.set_threshold(1_000_000)


def tune_for_training(*, is_small: bool = False) -> None:
    """Call this before torch loads."""
    # A thread that spins while it waits stalls every step once another job holds a core.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    if is_small:  # Its steps are too brief to share.
        os.environ.setdefault("OMP_NUM_THREADS", "1")
