"""Start-up savings for processes that are ours alone: commands and their workers."""

import sys

lazy import pyarrow as pa


def skip_pandas() -> None:
    """pyarrow imports pandas, for over half a second, to see if its first input is a Series.

    It looks only once, so let it look now and find nothing. `to_pandas` still works afterwards.
    """
    if "pandas" in sys.modules:
        return
    sys.modules["pandas"] = None  # type: ignore[assignment]
    try:
        pa.array([])
    finally:
        del sys.modules["pandas"]
