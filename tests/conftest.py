import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

# Before the Hub libraries are imported: no test may reach a real service, or depend on the user's
# cache or settings.
for _name in [name for name in os.environ if name.startswith("HF_")]:
    del os.environ[_name]
_hub_home = tempfile.TemporaryDirectory(prefix="codecorpora-hub-")
os.environ |= {
    "HF_HOME": _hub_home.name,
    "HF_ENDPOINT": "http://127.0.0.1:9",
    "HF_TOKEN": "hf_dummy",
    "HF_HUB_DISABLE_XET": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_UPDATE_DOWNLOAD_COUNTS": "0",
    "MPLBACKEND": "Agg",
    # Tiny models gain nothing from threads, and crawl when another job holds a core.
    "OMP_NUM_THREADS": "1",
}

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of real data beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("needs ../shared")
    return SHARED


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """A folder that holds both sample corpora. Copy it before changing it."""
    from codecorpora.cli import main

    folder = tmp_path_factory.mktemp("sample")
    main(["build", "--sample", "--out", str(folder), "--workers", "1"])
    return folder
