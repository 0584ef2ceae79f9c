"""Start-up savings for processes that are ours alone: commands and their workers."""

import sys

lazy import pyarrow as pa


class _NoPandas:
    @staticmethod
    def find_spec(name: str, path: object, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name=name)


def skip_pandas() -> None:
    """pyarrow imports pandas, for over half a second, to see if its first input is a Series.

    It looks only once, so let it look now and find nothing. `to_pandas` still works afterwards.
    """
    sys.meta_path.insert(0, _NoPandas)
    try:
        pa.array([])
    finally:
        sys.meta_path.remove(_NoPandas)
