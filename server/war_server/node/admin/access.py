"""The file in the data folder that says where a lone server's private port is, and its secret."""

import os
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

FILE_NAME = "admin.json"


class Access(Struct):
    port: int
    secret: bytes


def leave_in(folder: Path, access: Access) -> None:
    """For the folder's owner, and for its group if that may read the folder."""
    path = folder / FILE_NAME
    with suppress(OSError):  # A full disk stops no game. This is tried again.
        if not (path.exists() and path.stat().st_size):
            mode = 0o600 | (folder.stat().st_mode & 0o040)
            with open(path, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                file.write(msgspec.json.encode(access))


def remove_from(folder: Path) -> None:
    with suppress(OSError):
        (folder / FILE_NAME).unlink()


def read_from(folder: Path) -> Access:
    """Raises `OSError` or `ValueError`."""
    return msgspec.json.decode((folder / FILE_NAME).read_bytes(), type=Access)
