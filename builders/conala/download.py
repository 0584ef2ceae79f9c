"""CoNaLa's three files from the Hugging Face Hub, at a pinned revision."""

from pathlib import Path

lazy import huggingface_hub
lazy from huggingface_hub.utils import httpx  # type: ignore[attr-defined]

from codecorpora.errors import InputError
from codecorpora.manifest import file_sha256

REPOSITORY = "neulab/conala"
REVISION = "fbc749f1c537e5c3834e93b15784302e331debe2"
FILES = frozendict(
    train="data/conala-paired-train.json",
    test="data/conala-paired-test.json",
    mined="data/conala-mined.json",
)
DIGESTS = frozendict(
    train="f25078347c2738c3308e2a1e6aa90dc0c944febfee083dd073e26a68d3747bb7",
    test="3a7e5eea6deeccb5e7c9557534af860854fd2f0ae870752b42c296ed30e53cb7",
    mined="0a144b703efdb1690e5e3b7328bdd09cbafd095cbbdcb2e70d28fe46e3985507",
)


def _fetch(role: str, *, afresh: bool) -> Path:
    try:
        return Path(
            huggingface_hub.hf_hub_download(
                REPOSITORY,
                FILES[role],
                repo_type="dataset",
                revision=REVISION,
                force_download=afresh,
            )
        )
    except (OSError, ValueError, httpx.HTTPError) as error:
        raise InputError(
            f"{FILES[role]} could not be downloaded from {REPOSITORY} on the Hugging Face Hub "
            f"({str(error).strip().partition('\n')[0]}). Try again, or name local copies with "
            "--train, --test and --mined."
        ) from error


def download(role: str) -> Path:
    """The checked file, in the Hub client's cache. A damaged copy there is downloaded again."""
    for afresh in (False, True):
        path = _fetch(role, afresh=afresh)
        if (found := file_sha256(path)) == DIGESTS[role]:
            return path
    raise InputError(
        f"{FILES[role]} from {REPOSITORY} has sha256 {found[:12]}, not {DIGESTS[role][:12]}: it is "
        "cut short or from another release. Try again, or name local copies with --train, --test "
        "and --mined."
    )
