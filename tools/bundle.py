"""Joins the page's modules and styles into the few files that browsers are sent.

python -m tools.bundle

They are committed, so that installing War needs no Node.js.
"""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "client" / "war_web"
# One folder down, like the sources, so that their links to ../images and ../styles still hold.
BUNDLE = PAGE / "bundle"
_OLDEST_BROWSERS = "safari15.4,chrome92,firefox98"
_BUILDS = [
    # Also makes in_room.js, which main.js imports late, and chunk.js, which the two share.
    ["page=main.js", "--format=esm", "--splitting", "--chunk-names=[name]"],
    # The server writes these two into index.html.
    ["page=styles/index.css", "--external:*.svg"],
    ["head_start.js", "--format=iife"],
]


def build() -> dict[str, bytes]:
    esbuild = ROOT / "node_modules" / ".bin" / "esbuild"
    options = ["--bundle", "--minify", "--charset=utf8", f"--target={_OLDEST_BROWSERS}"]
    options += ["--line-limit=200", "--log-level=warning"]
    with TemporaryDirectory() as folder:
        for own in _BUILDS:
            subprocess.run([esbuild, *own, *options, f"--outdir={folder}"], cwd=PAGE, check=True)
        return {file.name: file.read_bytes() for file in Path(folder).iterdir()}


if __name__ == "__main__":
    for name, content in build().items():
        (BUNDLE / name).write_bytes(content)
