"""`war admin`: see a running server, and act on it."""

import typer

from war_cli.admin import act, see

app = typer.Typer(
    help="See a running server, and act on it.", no_args_is_help=True, rich_markup_mode=None
)
for command in (see.status, see.rooms, see.show, see.bans):
    app.command()(command)
for action in (act.close, act.ban, act.unban, act.say, act.drain, act.backup):
    app.command()(action)
