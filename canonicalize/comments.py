"""A cell's comments, less the code that was commented out."""

import re

from codecorpora.canonicalize.lexer import comments

_STARTS_LIKE_CODE = re.compile(
    r"""[%!]+[a-z]
      | import\s[\w.,\s]+$ | from\s+[\w.]+\s+import\b | print\s+(?:""|\w+[.(\[,])
      | (?:for\s.+\sin|while|elif|def|class|with\s.+\sas)\s.*:$ | if\s.*[=<>(\[].*:$
      | (?:else|try|finally|except.*):$ | (?:pass|break|continue)$
      | (?:return\s+)?\.?[a-zA-Z_][\w.]*[(\[]
      | [\w.,\s()*]*[\w)]\s*[-+*/]?=(?!=)
      | [a-z_]\w*(?:\.\w+)+;?$
      | [)\]},] | (?:""|[\d(\[{]).*[,)\]}];?$""",
    re.VERBOSE,
)
# As in "or: ax.plot(x, y)".
_LABEL = re.compile(r"^[\w ]{1,24}: +(?=\w+\.[\w.]+\()")
_STRING = re.compile(r"""(?<!\w)[a-z]?(?:'[^']*'|"[^"]*")""")
_WORD = r"(?!(?:for|in|if|else|and|or|not|is|as|import|from|with|lambda)\b)[^\W\d]\w*"
_RUNNING_TEXT = re.compile(rf"(?<![\w.]){_WORD},? {_WORD} {_WORD}|[)\]] {_WORD} {_WORD}")
_PLACEHOLDER = re.compile(
    r"\W*(?:(?:(?:write|put|enter|insert) )?(?:your )?(?:code|answer|solution)(?: goes)?(?: here)?"
    r"|(?:begin|end) solution|todo|noqa.*|in ?\[.*\]|.*coding[:=] ?utf-?8)?[\W\d_]*",
    re.IGNORECASE,
)


def _is_code(comment: str) -> bool:
    bare = _STRING.sub('""', comment).partition("#")[0].strip()
    bare = _LABEL.sub("", bare)
    return bool(_STARTS_LIKE_CODE.match(bare)) and not _RUNNING_TEXT.search(bare)


def prose_comments(source: str) -> str:
    texts = (comment.strip("# \t") for comment in comments(source))
    return "\n".join(t for t in texts if not _PLACEHOLDER.fullmatch(t) and not _is_code(t[:500]))
