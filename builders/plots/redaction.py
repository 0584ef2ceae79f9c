"""Take credentials, e-mail addresses and home folders out of a cell before anything reads it.

Marks and targets are made from the redacted text, so they cannot fall out of step with it.
"""

import re
from functools import cache

lazy from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class
lazy from detect_secrets.plugins.base import RegexBasedDetector

from codecorpora.canonicalize.lexer import rewrite_prose

SECRET = "REDACTED"
ADDRESS = "user@example.com"

_ADDRESS = re.compile(
    r"(?<![\w.%+-])(?:(?<=\\)[nt])?+(?P<secret>[\w.%+-]{1,64}@(?:[^\W_][\w-]{0,62}\.){1,8}"
    r"(?!(?:png|jpe?g|gif|svg)\b)[^\W\d_]{2,24})\b"
)
_HOME = re.compile(
    r"""(?:[/\\](?:Users|Documents[ ]and[ ]Settings|\w{0,4}home)|(?i:[a-z]:[/\\]+users))[/\\]+
        (?P<secret>[\w.@-][\w.@' -]{0,40}?(?=[/\\])|[\w.@-]+)""",
    re.VERBOSE,
)
_URL_PASSWORD = re.compile(r"://(?P<secret>[^\s:/@'\"{}]{1,100}:[^\s/'\"{}]{1,200})@")
_SECRET_NAME = r"""(?: passw(?:or)?d | passphrase | (?<![a-z])(?:pwd|pass) | secret | credentials?
    | (?:api|access|app|auth|client|consumer|private|secret|subscription|account)[_ -]?key
    | (?:api|access|auth|bearer|bot|github|hf|oauth|refresh|slack)[_ -]?token ) (?:_?(?:id|key|\d+))?"""
_WEAK_NAME = r"(?:key|token|sid|appid|auth|authorization|sig|signature)"
_ASSIGNED = r"""["']?\]?[ ]*(?::[ ]*str[ ]*=|:|=(?!=))[ ]*"""
_NAMED_STRING = re.compile(
    rf"""{_SECRET_NAME} {_ASSIGNED} [rbu]?(?P<quote>['"]{{3}}|['"])
         (?P<secret>(?:\\.|(?!(?P=quote)).){{1,500}}+) (?P=quote)""",
    re.VERBOSE | re.IGNORECASE,
)
_NAMED_WORD = re.compile(
    rf"""(?: {_SECRET_NAME} \**(?:{_ASSIGNED}|(?<=--password)[ ]|[ ]is[ ])[ *`]*
             (?=[^\s'"]{{0,40}}\d|[^\s'"]{{20}})
           | (?: {_WEAK_NAME} {_ASSIGNED} | (?:bearer|basic|token)[ ] ) (?=[\w+/.-]{{16}})(?=[a-z_.-]*\d) )
         (?P<secret>[^\s'"`&\\<>(){{}}\[\],;]{{6,}})""",
    re.VERBOSE | re.IGNORECASE,
)
_WEAKLY_NAMED_STRING = re.compile(
    rf"""{_WEAK_NAME} {_ASSIGNED} ['"](?=[a-z_-]*\d)(?P<secret>[\w+/=.:-]{{16,}})['"]""",
    re.VERBOSE | re.IGNORECASE,
)
_LONG_WORD = re.compile(r"[A-Za-z0-9_+/-]{20}")
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----\s*(?P<secret>(?:[\w+/=:,\s]|\\n)+)"
)
# Makers' prefixes that detect-secrets does not know.
_TOKENS = r"\b(?:AIza[\w-]{35}|hf_[A-Za-z0-9]{30,}|github_pat_\w{30,}|sk-(?=[\w-]*\d)[\w-]{32,}|[ps]k\.eyJ[\w.-]+)"
_BARE_KEY = re.compile(r"""[a-z]?(['"]+)(?P<secret>[A-Za-z0-9_+/=-]{20,200})\1""")
_CHANGE_OF_CLASS = re.compile(r"[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])")
_NAME_HINTS = (
    "pass",
    "pwd",
    "secret",
    "credential",
    "key",
    "token",
    "auth",
    "bearer",
    "sid",
    "appid",
    "sig",
)
# These flag a heading, a public address or any password in a URL, which are handled above.
_LEFT_TO_US = ("Private Key", "Public IP (ipv4)", "Basic Auth Credentials")


@cache
def _provider_tokens() -> list[re.Pattern[str]]:
    detectors = get_mapping_from_secret_type_to_class().items()
    return [re.compile(_TOKENS)] + [
        pattern
        for name, detector in sorted(detectors)
        if issubclass(detector, RegexBasedDetector) and name not in _LEFT_TO_US
        for pattern in detector().denylist
    ]


def _replace(pattern: re.Pattern[str], stand_in: str, text: str) -> str:
    def replaced(match: re.Match[str]) -> str:
        start, end = match.span("secret")
        return text[match.start() : start] + stand_in + text[end : match.end()]

    return pattern.sub(replaced, text)


def _is_random(word: str) -> bool:
    """Keys change between digits and cases every few characters; names do so every word."""
    return any(map(str.isdigit, word)) and len(_CHANGE_OF_CLASS.findall(word)) * 4 >= len(word)


def _without_tokens(text: str) -> str:
    if (bare := _BARE_KEY.fullmatch(text)) and _is_random(bare["secret"]):
        return text.replace(bare["secret"], SECRET)
    if "PRIVATE KEY" in text:
        text = _replace(_PRIVATE_KEY, SECRET, text)
    # The detectors are slow, so they see only the words that are long enough to be tokens.
    return re.sub(r"[\w+/.:=-]{20,}", _without_token, text)


def _without_token(word: re.Match[str]) -> str:
    text = word[0]
    if (
        _is_random(text)
        or len(re.findall(r"[A-Za-z0-9]{16}", text))
        or text.startswith(("xox", "glpat"))
    ):
        for pattern in _provider_tokens():
            if found := pattern.search(text[:2000]):
                return text[: found.start()] + SECRET
    return text


def _has_secret_name(text: str) -> bool:
    lowered = text.lower()
    return any(hint in lowered for hint in _NAME_HINTS)


def _without_named_strings(text: str) -> str:
    return _replace(_WEAKLY_NAMED_STRING, SECRET, _replace(_NAMED_STRING, SECRET, text))


def redact_text(text: str) -> str:
    if "@" in text:
        text = _replace(
            _ADDRESS, ADDRESS, _replace(_URL_PASSWORD, SECRET, text).replace(f"{SECRET}@", "\0")
        )
        text = text.replace("\0", f"{SECRET}@")
    if "home" in text or "sers" in text or "Settings" in text or "SERS" in text:
        text = _replace(_HOME, "user", text)
    if _has_secret_name(text):
        text = _replace(_NAMED_WORD, SECRET, _without_named_strings(text))
    return _without_tokens(text) if _LONG_WORD.search(text) else text


def redact_code(source: str) -> str:
    """Only strings, comments and magics change: `a@b.T` and `password=password` are code."""
    has_name = _has_secret_name(source)
    if has_name:
        source = _without_named_strings(source)
    if (
        has_name
        or any(hint in source for hint in ("@", "home", "sers", "SERS", "Settings"))
        or _LONG_WORD.search(source)
    ):
        return rewrite_prose(source, redact_text)
    return source
