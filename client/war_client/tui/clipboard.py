"""Copying through the system, for terminals that ignore the escape sequence for it."""

import asyncio
import shutil
import subprocess

_TOOLS = (
    ["pbcopy"],
    ["clip.exe"],
    ["wl-copy"],
    ["xclip", "-selection", "clipboard"],
    ["xsel", "-ib"],
)


async def copy(text: str) -> bool:
    return await asyncio.to_thread(lambda: any(_copy_with(tool, text) for tool in _TOOLS))


def _copy_with(tool: list[str], text: str) -> bool:
    if not shutil.which(tool[0]):
        return False
    try:
        quiet = subprocess.DEVNULL
        subprocess.run(tool, input=text.encode(), stdout=quiet, stderr=quiet, timeout=2, check=True)
    except (OSError, subprocess.SubprocessError):
        return False
    return True
