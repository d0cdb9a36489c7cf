"""The commands that take a backup, and put one in place."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from war_cli import values
from war_cli.commands.admin.output import counted
from war_cli.commands.admin.target import Target, target_flags
from war_cli.options import with_flags
from war_protocol.text import printable
from war_server.admin import messages
from war_server.admin.messages import AdminError

if TYPE_CHECKING:
    from war_cli.commands.admin.client import AdminClient

File = Annotated[Path, typer.Argument(metavar="FILE", parser=values.path)]


@with_flags(target=target_flags)
def backup(target: Target, file: File) -> None:
    """Copy the saved games as of one moment, while play goes on."""
    from war_cli.stores.backup import back_up

    if target.database:
        raise AdminError("Back up PostgreSQL with its own pg_dump; docs/admin.md has the line.")
    copy = file.absolute()

    async def take(server: "AdminClient") -> None:
        back_up(target.folder, copy)
        await server.ask_all(messages.NoteBackup(printable(str(copy))))

    target.run(take)
    print(f"Saved {printable(str(copy))}.")


@with_flags(target=target_flags)
def restore(target: Target, file: File) -> None:
    """Put a backup in place of a stopped server's games. Today's bans are kept."""
    from war_cli.stores.restore import restore as put_in_place

    if target.database:
        raise AdminError("Restore PostgreSQL with its own pg_restore; docs/admin.md has the steps.")
    done = put_in_place(file.absolute(), target.folder)
    whose = "today's" if done.bans_are_todays else "the backup's"
    lines = [
        f"Restored {counted(done.rooms, 'room')}, with {whose} {counted(len(done.bans), 'ban')}."
    ]
    if done.unreadable_rooms:
        lines.append(f"This version cannot read {done.unreadable_rooms} of the rooms.")
    if done.bans_left_out:
        networks = " ".join(ban.network for ban in done.bans_left_out)
        lines.append(f"Banned in the backup but not today, and so not banned now: {networks}")
    if done.old_database:
        lines.append(f"The database that was there is now {done.old_database}.")
    lines.append(f"Start the server on {target.folder}.")
    print(*map(printable, lines), sep="\n")
