"""Helper processes that stay quiet and do not outlive the process that started them."""

import os
import subprocess
import sys
import threading
from pathlib import Path
from typing import IO

# Read by dependencies as they are imported, so this must be in the environment first.
NO_TELEMETRY = {"OPENVINO_TELEMETRY_OPTOUT": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}


def start_helper(
    module: str, *arguments: str, errors: IO[bytes] | int = subprocess.DEVNULL, **environment: str
) -> subprocess.Popen[bytes]:
    """Run `module`. Unlike multiprocessing, this never imports the user's own script again."""
    search_path = [str(Path(__file__).parent.parent), *filter(None, [os.environ.get("PYTHONPATH")])]
    return subprocess.Popen(
        # -P keeps the working folder, which may be a stranger's, off the import path.
        [sys.executable, "-P", "-m", module, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=errors,
        env=os.environ | NO_TELEMETRY | environment | {"PYTHONPATH": os.pathsep.join(search_path)},
    )


def claim_stdout() -> IO[bytes]:
    """The pipe to the parent. Whatever libraries print from now on goes to stderr instead."""
    pipe = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    return pipe


def exit_with_parent() -> None:
    """The parent's end of stdin closes however it dies."""

    def wait() -> None:
        while os.read(0, 1024):
            pass
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


def core_count() -> int:
    return os.process_cpu_count() or 1
