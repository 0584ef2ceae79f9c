"""Whether code is Python, and if not, why. It is parsed and never run."""

import ast
import warnings
from enum import StrEnum, auto


class Fault(StrEnum):
    BRACKETS = auto()
    QUOTES = auto()
    PRINT_STATEMENT = auto()
    INDENTATION = auto()
    EMPTY = auto()
    OTHER = auto()


_BY_MESSAGE = frozendict(
    {
        "was never closed": Fault.BRACKETS,
        "unmatched '": Fault.BRACKETS,
        "does not match opening": Fault.BRACKETS,
        "unterminated": Fault.QUOTES,
        "call to 'print'": Fault.PRINT_STATEMENT,
    }
)


def syntax_fault(code: str) -> Fault | None:
    """The kind of the first error that Python reports, or None for valid code."""
    if not code.strip():
        return Fault.EMPTY
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(code)
    except IndentationError:
        return Fault.INDENTATION
    except SyntaxError as error:
        return next((kind for text, kind in _BY_MESSAGE.items() if text in error.msg), Fault.OTHER)
    except RecursionError, MemoryError, ValueError:
        return Fault.OTHER
    return None


def is_valid(code: str) -> bool:
    return syntax_fault(code) is None
