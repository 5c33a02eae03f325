"""Builds the wheel, installs it outside the checkout, and has it index, search, export and open its screen."""

import json
import os
import pty
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SHIPPED = (
    "hybrid/py.typed",
    "indexes/py.typed",
    "hybrid/lexicon/shipped.toml",
    "hybrid/lexicon/captions.txt",
    "tui/app.tcss",
)


def run(*command: object) -> str:
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True).stdout


def installed(folder: Path) -> Path:
    """The command in a new environment, which borrows only the dependencies from this one."""
    source = shutil.copytree(ROOT, folder / "source", ignore=shutil.ignore_patterns(".*", "build", "*.egg-info"))
    pip = (sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check")
    run(*pip, "wheel", "--no-deps", "--wheel-dir", folder, source)
    shutil.rmtree(source)
    [wheel] = folder.glob("*.whl")
    assert set(SHIPPED) <= set(zipfile.ZipFile(wheel).namelist())
    run(sys.executable, "-m", "venv", "--without-pip", folder / "env")
    run(*pip, "--python", folder / "env/bin/python", "install", "--no-deps", wheel)
    [packages] = folder.glob("env/lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return folder / "env/bin/hybrid"


def screen_shows(command: Path, wanted: bytes) -> None:
    ours, theirs = pty.openpty()
    environment = os.environ | {"COLUMNS": "100", "LINES": "30", "HYBRID_PICTURES": "blocks"}
    with subprocess.Popen(
        ["timeout", "60", command], stdin=theirs, stdout=theirs, stderr=theirs, env=environment
    ) as app:
        os.close(theirs)
        shown = b""
        while wanted not in shown:
            shown += os.read(ours, 65536)
        os.write(ours, b"\x11")  # ctrl+q
        try:
            while os.read(ours, 65536):
                pass
        except OSError:
            assert app.wait() == 0


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        os.chdir(folder := Path(name))
        os.environ["HYBRID_LIBRARY"] = str(folder / "library")
        hybrid = installed(folder)
        assert name in run(folder / "env/bin/python", "-c", "import hybrid; print(hybrid.__file__)")
        run(hybrid, "index", ROOT / "samples/morning.mp4")
        [hit] = json.loads(run(hybrid, "search", "concept:cat", "-n", 1, "--format", "json"))
        assert 5 <= hit["time"] < 10 or 15 <= hit["time"] < 20, hit
        run(hybrid, "export", "said:espresso", "-o", "reel.mp4")
        assert Path("reel.mp4").stat().st_size > 10_000
        screen_shows(hybrid, b"morning.mp4")
    print("The wheel works.")


if __name__ == "__main__":
    main()
