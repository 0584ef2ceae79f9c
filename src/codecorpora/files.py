"""Open the files that users bring: compressed or not, JSON arrays or JSON Lines, plain lists."""

import bz2
import codecs
import gzip
import lzma
import sys
import zlib
from collections.abc import Callable, Iterator
from compression import zstd
from contextlib import contextmanager, nullcontext
from itertools import chain
from pathlib import Path
from typing import IO, Any

import msgspec

from codecorpora.errors import InputError

STDIN = Path("-")
OPENERS: frozendict[str, Callable[..., Any]] = frozendict(
    {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open, ".zst": zstd.open}
)
_DAMAGED = (EOFError, gzip.BadGzipFile, zlib.error, lzma.LZMAError, zstd.ZstdError)


def content_suffix(path: Path) -> str:
    """The suffix under any compression, in lower case: `.csv` for `Posts.CSV.gz`."""
    return (Path(path.stem) if path.suffix.lower() in OPENERS else path).suffix.lower()


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """Decompress by suffix. `-` is standard input."""
    opener = OPENERS.get(path.suffix.lower(), open)
    try:
        with nullcontext(sys.stdin.buffer) if path == STDIN else opener(path, "rb") as file:
            yield file
    except _DAMAGED as error:
        raise InputError(f"{path} is cut short or is not a {path.suffix} file: {error}.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error


def numbered_lines(file: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    """The lines that are not blank, counted from 1, without a byte order mark."""
    for number, line in enumerate(file, 1):
        line = line.removeprefix(codecs.BOM_UTF8)
        if line and not line.isspace():
            yield number, line


def read_records[T](path: Path, kind: type[T]) -> Iterator[T]:
    """The items of a JSON array, the lines of JSON Lines (streamed), or one indented object.

    Numbers written as strings are taken as numbers.
    """
    with open_bytes(path) as file:
        lines = numbered_lines(file)
        number, first = next(lines, (0, b""))
        if not first:
            return
        if first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise InputError(f"{path} is UTF-16 text. Save it as UTF-8.")
        is_array = first.lstrip().startswith(b"[")
        try:
            if is_array or first.strip() == b"{":
                shape = list[kind] if is_array else kind  # type: ignore[valid-type]
                document: Any = msgspec.json.decode(first + file.read(), type=shape, strict=False)
                yield from document if is_array else [document]
                return
        except (msgspec.DecodeError, RecursionError) as error:
            raise InputError(f"{path}: {error}.") from error
        decode = msgspec.json.Decoder(kind, strict=False).decode
        try:
            for number, line in chain([(number, first)], lines):  # noqa: B007, B020
                yield decode(line)
        except (msgspec.DecodeError, RecursionError) as error:
            raise InputError(f"{path}, line {number}: {error}.") from error


def read_list(path: Path) -> Iterator[tuple[int, str]]:
    """One entry a line, with its line number. `#` starts a comment."""
    with open_bytes(path) as file:
        text = file.read().decode("utf-8-sig")
    for number, line in enumerate(text.splitlines(), 1):
        if entry := line.partition("#")[0].strip().strip("\"',;\t "):
            yield number, entry
