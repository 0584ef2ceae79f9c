"""A cell's comments, less the code that was commented out."""

import re

from codecorpora.canonicalize.lexer import comments

_JUDGED_CHARACTERS = 500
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
    r"\W*+(?:(?:(?:write|put|enter|insert) )?(?:your )?(?:code|answer|solution)(?: goes)?(?: here)?"
    r"|(?:begin|end) solution|todo|noqa.*|in ?\[.*\]|.*coding[:=] ?utf-?8)?[\W\d_]*",
    re.IGNORECASE,
)


def _is_prose(comment: str) -> bool:
    if _PLACEHOLDER.fullmatch(comment):
        return False
    bare = _STRING.sub('""', comment).partition("#")[0].strip()
    bare = _LABEL.sub("", bare)
    return not _STARTS_LIKE_CODE.match(bare) or bool(_RUNNING_TEXT.search(bare))


def prose_comments(source: str) -> str:
    texts = (comment.strip("# \t") for comment in comments(source))
    return "\n".join(text for text in texts if _is_prose(text[:_JUDGED_CHARACTERS]))
