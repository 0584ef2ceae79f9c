"""What every command and script shares: parsing, one-line errors and JSON output."""

import argparse
import errno
import os
import sys
from collections.abc import Callable, Sequence
from typing import NoReturn

lazy import msgspec

from codecorpora.errors import InputError

EXTRAS = frozendict(
    torch="baselines",
    safetensors="baselines",
    tokenizers="baselines",
    transformers="baselines",
    dask="distributed",
    distributed="distributed",
)


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"error: {message}. See `{self.prog} --help`.\n")


def positive(text: str) -> int:
    if not text.replace("_", "").isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def add_json_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")


def print_json(value: object) -> None:
    print(msgspec.json.format(msgspec.json.encode(value)).decode())


def run_command(
    add_arguments: Callable[[argparse.ArgumentParser], None],
    run: Callable[[argparse.Namespace], None],
    *,
    description: str | None,
    prog: str | None = None,
    argv: Sequence[str] | None = None,
) -> None:
    """Parse and run. What the user can mend ends in one line and a non-zero exit."""
    parser = Parser(
        prog, description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    try:
        add_arguments(parser)
        run(parser.parse_args(argv))
        sys.stdout.flush()
    except InputError as error:
        sys.exit(f"error: {error}")
    except BrokenPipeError:
        # The reader, such as `head`, has had enough; keep the exit-time flush quiet too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        is_full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        advice = " Make room and run the same command again." if is_full else ""
        sys.exit(f"error: {place}{error.strerror or error}.{advice}")
    except MemoryError:
        sys.exit("error: out of memory.")
    except ModuleNotFoundError as error:
        if not (extra := EXTRAS.get((error.name or "").partition(".")[0])):
            raise
        sys.exit(
            f"error: this needs {error.name}, from the extra `{extra}`. "
            f'In a clone of codecorpora, run: pip install ".[{extra}]"'
        )
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        sys.exit(130)
