import functools
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

import hybrid
from hybrid.models import runtime
from tests.made import MODELS, SAMPLES

settings.register_profile("quick", max_examples=150, derandomize=True, deadline=None, database=None)
settings.register_profile("long", max_examples=20_000, deadline=2000, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True, scope="session")
def own_surroundings(tmp_path_factory):
    """Neither the user's settings nor their library is touched, and each network is compiled once."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if (name.startswith("HYBRID_") and name != "HYBRID_CACHE") or name.endswith("DISPLAY"):
                patch.delenv(name)
        patch.delenv("NO_COLOR", raising=False)
        patch.setenv("XDG_CONFIG_HOME", str(home))
        patch.setenv("HYBRID_LIBRARY", str(home / "library"))
        patch.setattr(runtime, "compile_network", functools.cache(runtime.compile_network))
        yield


@pytest.fixture(scope="session")
def indexed_samples(tmp_path_factory):
    """The samples, indexed with every model. The test processes share one copy."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "samples-library"
    with FileLock(f"{folder}.lock"):
        # Opened only once, since opening makes files that would vanish under another process's copying.
        if not (ready := folder.with_suffix(".ready")).exists():
            with hybrid.Library(folder) as library:
                assert not library.index(SAMPLES).failed
            ready.touch()
    return folder


@pytest.fixture
def library(indexed_samples, tmp_path):
    """morning.mp4 is file 1, museum.mp4 file 2 and space.mp4 file 3."""
    with hybrid.Library(shutil.copytree(indexed_samples, tmp_path / "library")) as copy:
        yield copy


@pytest.fixture
def bare(tmp_path):
    """An empty library that runs no model."""
    with hybrid.Library(tmp_path / "bare", skip=MODELS) as empty:
        yield empty


@pytest.fixture
def media(tmp_path):
    (tmp_path / "media").mkdir()
    return tmp_path / "media"


@pytest.fixture(scope="session")
def data():
    folder = Path(__file__).parents[2] / "shared/data"
    if not folder.exists():
        pytest.skip("the public test data is not at ../shared/data")
    return folder


@pytest.fixture(scope="session")
def model_copies():
    folder = Path(__file__).parents[2] / "shared/models"
    if not folder.exists():
        pytest.skip("the models for faces, speakers and sounds are not at ../shared/models")
    return folder


@pytest.fixture
def command(tmp_path):
    """Runs `hybrid` as a process of its own, and checks its exit status."""

    def run(*words, status=0, before=(), **environment):
        done = subprocess.run(
            [*before, sys.executable, "-m", "tui", *map(str, words)],
            capture_output=True,
            text=True,
            errors="surrogateescape",
            stdin=subprocess.DEVNULL,
            cwd=tmp_path,
            env=os.environ | {"HYBRID_LIBRARY": str(tmp_path / "library")} | environment,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture
def ordinary():
    """What to put before a command so that permissions hold for it."""
    # A user namespace with no mapping takes away the superuser's right to read anything.
    ordinary = ["unshare", "--user"] if os.geteuid() == 0 else []
    if subprocess.run([*ordinary, "true"]).returncode:
        pytest.skip("user namespaces are not available")
    return ordinary
