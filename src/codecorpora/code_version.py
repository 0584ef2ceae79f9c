"""A digest of all the code that decides what a shard holds."""

import hashlib
import sys
from functools import cache
from importlib import resources
from importlib.metadata import version
from pathlib import Path

_PACKAGES = ("codecorpora", "codecorpora.builders", "codecorpora.canonicalize")
_LIBRARIES = ("detect-secrets", "fissix", "libcst", "lxml", "msgspec", "nbformat", "pyarrow")


@cache
def code_version() -> bytes:
    """Equal for a checkout and for a wheel made from it, so that a cluster may mix the two."""
    versions = sys.version_info[:2], [version(name) for name in _LIBRARIES]
    folders = [Path(str(resources.files(package))) for package in _PACKAGES]
    # A wheel has the packages inside `codecorpora`; a checkout has links, which globs pass over.
    paths = [*folders[0].glob("*.py"), *(*folder.rglob("*.py") for folder in folders[1:])]
    files = sorted(hashlib.sha256(path.read_bytes()).digest() for path in paths)
    return hashlib.sha256(repr((versions, files)).encode()).digest()
