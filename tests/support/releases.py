"""Earlier releases, from the git history."""

import io
import os
import shutil
import subprocess
import sys
import zipfile
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.browser import required

ROOT = Path(__file__).parents[2]
RELEASES = FIRST, SECOND = "f53a8cc", "c7b714e"
_installed = TemporaryDirectory()  # It goes when the tests end.


def uv():
    return Path(required(shutil.which(os.environ.get("UV", "uv")), "uv")).absolute()


@cache
def install(commit):
    """Returns the command line of its `war`."""
    git = required(shutil.which("git"), "git")
    archive = subprocess.run(
        [git, "archive", "--format=zip", commit], cwd=ROOT, capture_output=True
    )
    required(archive.returncode == 0, f"commit {commit}, which this copy's history lacks")
    folder = Path(_installed.name, commit)
    with zipfile.ZipFile(io.BytesIO(archive.stdout)) as files:
        files.extractall(folder)
    sync = [uv(), "sync", "--quiet", "--frozen", "--no-dev", "--all-extras"]
    venv = folder / ".venv"
    subprocess.run(
        [*sync, "--python", sys.executable],
        cwd=folder,
        check=True,
        env=os.environ | {"UV_PROJECT_ENVIRONMENT": str(venv)},
    )
    return [venv / ("Scripts" if sys.platform == "win32" else "bin") / "war"]
