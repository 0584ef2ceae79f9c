"""What is known of a repository's folder: its licence, and where its files can be seen."""

import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

lazy from identify.identify import license_id

UNRECOGNISED_LICENSE = "LicenseRef-unrecognised"

_LICENSE_FILE = re.compile(r"(?:un)?licen[cs]e.*|copying.*", re.IGNORECASE)
_MAX_LICENSE_BYTES = 200_000
_CREATIVE_COMMONS = re.compile(
    r"Attribution(?P<NC>-NonCommercial)?(?:(?P<SA>-ShareAlike)|(?P<ND>-NoDeriv\w+))?"
    r" (?P<version>\d\.\d)"
)
# How a licence's text or notice reads, and its length: a much longer one has other terms too.
_BSD = "Redistribution and use in source and binary"
_WORDINGS = frozendict(
    {
        "MIT": (r"free of charge.*without restriction|\A\W*(The )?MIT Licen[cs]e.{0,120}\Z", 1400),
        "Apache-2.0": (r"Apache License,? Version 2\.0", 12_000),
        "BSD-3-Clause": (rf"{_BSD}(?!.*advertising).*to endorse or promote", 1800),
        "BSD-2-Clause": (rf"{_BSD}(?!.*(advertising|endorse))", 1500),
    }
)
_REMOTE = re.compile(r"(?:\w+://)?(?:[^/@]+@)?(?P<host>[\w.]+)[:/](?P<name>[\w./-]+?)(?:\.git)?/?")
_FILE_PAGES = frozendict(
    {
        "github.com": "blob",
        "gitlab.com": "-/blob",
        "bitbucket.org": "src",
        "codeberg.org": "src/commit",
    }
)


@dataclass(frozen=True, slots=True)
class Repository:
    name: str
    license: str | None = None
    remote_name: str | None = None
    pages: str | None = None
    blobs: dict[str, str] = field(default_factory=dict)
    """Git's id of each committed notebook, which shows whether the file is still that one."""

    def url(self, path: str) -> str | None:
        return f"{self.pages}/{quote(path)}" if self.pages and path in self.blobs else None


def describe_repository(name: str, root: Path) -> Repository:
    license = read_license(root)
    if not (root / ".git").exists():
        return Repository(name, license)
    remote = _REMOTE.fullmatch(_git(root, "config", "--get", "remote.origin.url").strip())
    commit = _git(root, "rev-parse", "--verify", "HEAD").strip()
    if not remote or remote["host"] not in _FILE_PAGES or not commit:
        return Repository(name, license)
    entries = (
        entry.split("\t", 1) for entry in _git(root, "ls-tree", "-rz", commit).split("\0")[:-1]
    )
    blobs = {path: head.split()[2] for head, path in entries if path.lower().endswith(".ipynb")}
    pages = f"https://{remote['host']}/{remote['name']}/{_FILE_PAGES[remote['host']]}/{commit}"
    return Repository(name, license, remote["name"], pages, blobs)


def _git(root: Path, *arguments: str) -> str:
    """Only commands that read objects: those that look at the work tree can run a clone's hooks."""
    command = ["git", "--git-dir", str(root / ".git"), "-c", "protocol.allow=never", *arguments]
    try:
        return subprocess.run(command, capture_output=True, check=False).stdout.decode(
            errors="replace"
        )
    except FileNotFoundError:
        return ""


def read_license(root: Path) -> str | None:
    """The SPDX identifier. Several are joined by AND, as it is not known which applies."""
    found = {
        _identify(path)
        for path in root.iterdir()
        if _LICENSE_FILE.fullmatch(path.name)
        and path.suffix.lower() not in (".ipynb", ".py", ".csv")
        and path.is_file(follow_symlinks=False)
    }
    return " AND ".join(sorted(found)) or None


def _identify(path: Path) -> str:
    if path.stat().st_size > _MAX_LICENSE_BYTES:
        return UNRECOGNISED_LICENSE
    try:
        if identifier := license_id(str(path)):
            return identifier
        text = path.read_text()
    except UnicodeDecodeError:
        return UNRECOGNISED_LICENSE
    return _by_wording(" ".join(text.split())) or UNRECOGNISED_LICENSE


def _by_wording(text: str) -> str | None:
    """For texts too far from the standard one for `identify`, and licences that it lacks."""
    if terms := _CREATIVE_COMMONS.search(text):
        parts = [name for name in ("NC", "SA", "ND") if terms[name]]
        return "-".join(["CC-BY", *parts, terms["version"]])
    for identifier, (pattern, longest) in _WORDINGS.items():
        if len(text) <= longest and re.search(pattern, text):
            return identifier
    return None
