"""The error that commands print without a traceback."""


class InputError(Exception):
    """Something the user can mend. The message names the thing, the cause and the next step."""
