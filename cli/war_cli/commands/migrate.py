"""`war migrate`: from a data folder to PostgreSQL."""

from war_cli.options import Data, Database, WrongCall, data_folder
from war_protocol.text import printable
from war_server.storage.errors import require_postgres_extra


def migrate(data: Data = None, database: Database = None) -> None:
    """Copy a stopped server's rooms and bans from its folder into PostgreSQL."""
    if database is None:
        raise WrongCall("Name the PostgreSQL database with --database.")
    require_postgres_extra()
    import asyncio

    from war_cli.stores.to_postgres import migrate as copy

    done = asyncio.run(copy(data_folder(data), database))
    print(f"Rooms copied: {done.copied}. Bans copied: {done.bans}.")
    if done.taken:
        print("Left out, as the database has these codes already:", printable(" ".join(done.taken)))
