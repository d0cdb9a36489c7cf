"""Why storage cannot be used."""

from importlib.util import find_spec


class StorageError(Exception):
    """Its text is a sentence for the person who runs the server."""


class FolderInUse(StorageError):
    pass


def require_asyncpg() -> None:
    if find_spec("asyncpg") is None:
        raise StorageError(
            "--database needs the extra war[postgres]; in War's folder, run pip install"
            " '.[postgres]'."
        )
