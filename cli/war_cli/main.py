"""The `war` command: its subcommands, and the one place where a failure becomes an exit status."""

import io
import re
import sys
from typing import Annotated, NoReturn

import typer

from war_cli.commands import admin, play
from war_cli.commands.history import history
from war_cli.commands.migrate import migrate
from war_cli.commands.serve import serve
from war_cli.commands.simulate import simulate
from war_cli.options import Data, WrongCall, data_folder, with_flags
from war_cli.reach import Reach
from war_cli.variables import WarCommand
from war_protocol.messages import msg
from war_protocol.text import printable
from war_protocol.version import VERSION
from war_server.admin.messages import AdminError
from war_server.config import StartError
from war_server.storage.errors import StorageError

app = typer.Typer(
    cls=WarCommand,
    context_settings={"help_option_names": ["-h", "--help"]},
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (play.host, play.join, play.rooms, history, serve, migrate, simulate):
    app.command()(command)
app.add_typer(admin.app, name="admin")


@app.callback(invoke_without_command=True)
@with_flags(display=play.display_flags)
def home(
    context: typer.Context,
    display: dict[str, bool],
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
    discovery: play.Discovery = True,
    bind: play.Bind = None,
    port: play.Port = None,
    data: Data = None,
    lang: play.Lang = None,
) -> None:
    """The card game War, for 2 to 32 friends. With no command, it opens the home screen."""
    if version:
        print(f"war {VERSION}")
        raise typer.Exit
    if context.invoked_subcommand:
        # `war --plain host` means what `war host --plain` does.
        given = {
            name: value
            for name, value in context.params.items()
            if value is not None and (value is not False or name == "discovery")  # Port 0 counts.
        }
        context.default_map = {context.invoked_subcommand: given}
        context.default_map["admin"] = dict.fromkeys(admin.NAMES, given)
        return
    from war_cli.launch import Launcher

    play.use_language(lang)
    launcher = Launcher(display, data_folder(data), Reach(discovery=discovery), bind, port)
    launcher.home()


def main() -> NoReturn:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A name need not fit the terminal's encoding.
    try:
        # No argument is a pattern for files, and `--allow-origin *` must not be taken for one.
        sys.exit(app(prog_name="war", standalone_mode=False, windows_expand_args=False))
    except WrongCall as error:
        _fail(str(error), 2)
    except typer.TyperException as error:
        _fail(_in_plain_words(error.format_message()), error.exit_code)
    except typer.Abort:
        from war_client.language import _

        _fail(_("Stopped."), 1)
    except (StartError, StorageError, AdminError, OSError) as error:
        _fail(str(error), 1)
    except Exception as error:
        from war_client.failure import Failure
        from war_client.language import say

        own_fault = msg("War hit a fault of its own: {error}.", error=repr(error))
        _fail(say(*error.said) if isinstance(error, Failure) else say(own_fault), 1)


def _in_plain_words(typers: str) -> str:
    return re.sub(r"'\['(\w+)', '(\w+)'\]'", r"\1 or \2", typers).replace(
        "valid int range", "whole number"
    )


def _fail(sentence: str, status: int) -> NoReturn:
    for argument in sys.argv[1:]:  # One in the wrong place is quoted back, password and all.
        if url := re.search(r"postgres(ql)?://.*", argument):
            sentence = sentence.replace(url[0], "the database's URL")
    print(printable(" ".join(sentence.split())), file=sys.stderr)
    sys.exit(status)
