"""`war`, `war host`, `war join` and `war rooms`: the flags. `launch` does the work."""

from collections.abc import Collection
from typing import Annotated, Any, Literal

import typer

from war_cli import values
from war_cli.commands.rule_flags import rule_flags
from war_cli.options import (
    Data,
    WrongCall,
    check_locales,
    data_folder,
    host_option,
    is_typed,
    proxy_flags,
    server_option,
    with_flags,
    wrong_call_unless,
)
from war_cli.reach import Reach
from war_protocol.rules import MAX_PLAYERS, OPTIONS, Rules
from war_protocol.text import is_room_code, name_key

_FOR_A_NEW_ROOM = {*OPTIONS, "preset", "speed", "bots", "bot_pace", "public", "server"}

Name = Annotated[str | None, typer.Option(metavar="N", help="What the others call you.")]
With = Annotated[
    str | None,
    typer.Option("--with", metavar="NAME", help="A second person plays at this keyboard."),
]
Auto = Annotated[bool, typer.Option("--auto", help="Flip without being asked, in classic mode.")]
Bind = Annotated[str | None, host_option("bind", "Listen here, not on every interface.")]
Port = Annotated[
    int | None, server_option("port", "8765, or the next free one.", min=0, max=65535, metavar="P")
]


Discovery = Annotated[
    bool,
    typer.Option(envvar="WAR_DISCOVERY", help="Find hosts on this network, and be found as one."),
]

Lang = Annotated[
    str | None,
    server_option(
        "lang",
        "A language, like de or pt-BR, in place of the locale's.",
        metavar="TAG",
        parser=values.word,
    ),
]


def use_language(asked: str | None) -> None:
    """Only for a player's commands: an operator's stay in English."""
    # Only now, as these are slow to import.
    from war_client import language, language_choice
    from war_protocol import locales

    check_locales()
    try:
        language.use(language_choice.choose(asked))
    except locales.Unreadable as problem:
        raise WrongCall(str(problem)) from None


def _display(flag: str, help_text: str, variable: str) -> Any:
    return typer.Option(flag, help=help_text, envvar=variable)


def display_flags(
    plain: Annotated[
        bool, _display("--plain", "Lines of text, not a full screen.", "WAR_PLAIN")
    ] = False,
    ascii_only: Annotated[bool, _display("--ascii", "Draw with ASCII alone.", "WAR_ASCII")] = False,
    light: Annotated[
        bool, _display("--light", "Colours for a light terminal.", "WAR_LIGHT")
    ] = False,
    reduced_motion: Annotated[
        bool, _display("--reduced-motion", "No animation.", "WAR_REDUCED_MOTION")
    ] = False,
) -> dict[str, bool]:
    return {
        "plain": plain,
        "ascii_only": ascii_only,
        "light": light,
        "reduced_motion": reduced_motion,
    }


@with_flags(rules=rule_flags, proxy=proxy_flags, display=display_flags)
def host(
    context: typer.Context,
    rules: Rules,
    proxy: dict[str, Any],
    display: dict[str, bool],
    code: Annotated[
        str | None,
        typer.Argument(metavar="[CODE]", help="With --continue: that room, and not the newest."),
    ] = None,
    name: Name = None,
    second_name: With = None,
    bots: Annotated[
        int, typer.Option(min=0, max=MAX_PLAYERS - 1, metavar="K", help="Seat this many bots.")
    ] = 0,
    bot_pace: Annotated[
        Literal["slow", "medium", "fast"], typer.Option(help="How quick they are in speed mode.")
    ] = "medium",
    start_at: Annotated[
        int | None,
        typer.Option(
            min=2, max=MAX_PLAYERS, metavar="K", help="Deal once K are seated, bots included."
        ),
    ] = None,
    public: Annotated[bool, typer.Option("--public", help="List the room on its server.")] = False,
    auto: Auto = False,
    watch: Annotated[
        bool, typer.Option("--watch", help="Take no seat: this window is the shared screen.")
    ] = False,
    carry_on: Annotated[
        bool | None,
        typer.Option("--continue/--new", help="Continue a saved room, or not, without asking."),
    ] = None,
    server: Annotated[
        str | None, server_option("server", "Open the room on this server instead.", metavar="URL")
    ] = None,
    online: Annotated[
        bool, typer.Option("--online", help="Also open a link that works from anywhere.")
    ] = False,
    ssh_service: Annotated[
        str | None,
        server_option(
            "ssh-service", "The relay for that link, in place of the usual.", metavar="USER@HOST"
        ),
    ] = None,
    discovery: Discovery = True,
    bind: Bind = None,
    port: Port = None,
    data: Data = None,
    lang: Lang = None,
) -> None:
    """Open a room, take a seat and show the invite."""
    from war_cli.launch import Launcher
    from war_cli.reach.relays import DEFAULT_SSH_SERVICE, is_ssh_service
    from war_client.room_connector import NewRoom

    use_language(lang)
    second_name = _checked_second(second_name, name, watch)
    if (online or carry_on) and not is_typed(context, "server"):  # A flag outranks a variable.
        server = None
    if online and not is_typed(context, "public_url"):
        proxy["public_url"] = None
    if max(bots + (not watch) + bool(second_name), start_at or 0) > rules.max_players:
        raise WrongCall(
            f"--bots and --start-at must fit in the {rules.max_players} seats of --max-players."
        )
    if online and (server or proxy["public_url"]):
        flag = "--server" if server else "--public-url"
        raise WrongCall(f"--online gets a public address, and {flag} has one; leave either out.")
    if ssh_service and not is_ssh_service(ssh_service):
        raise WrongCall(
            f"--ssh-service must be like {DEFAULT_SSH_SERVICE}, with any :PORT after it."
        )
    for_a_new_room = _flags_given(context, _FOR_A_NEW_ROOM)
    if carry_on and for_a_new_room:
        raise WrongCall(
            f"A room is continued as it was; leave out {', '.join(for_a_new_room)}, or use --new."
        )
    if code is not None and not (carry_on and is_room_code(code)):
        raise WrongCall("A room's five letters go after --continue, as in --continue KQTZB.")
    reach = Reach(online, ssh_service, discovery)
    launcher = Launcher(
        display, data_folder(data), reach, bind, port, proxy, auto, start_at, watch, second_name
    )
    room = NewRoom(rules, bots, bot_pace, public, server)
    launcher.host(_checked(name), room, carry_on, code and code.upper(), for_a_new_room)


@with_flags(display=display_flags)
def join(
    invite: Annotated[
        list[str],
        typer.Argument(metavar="INVITE", help="The link, or nearby just the code."),
    ],
    display: dict[str, bool],
    name: Name = None,
    second_name: With = None,
    watch: Annotated[bool, typer.Option("--watch", help="Watch without playing.")] = False,
    auto: Auto = False,
    ask_for_seat: Annotated[
        bool,
        typer.Option("--ask-for-seat", help="In plain mode: ask for an absent namesake's seat."),
    ] = False,
    discovery: Discovery = True,
    lang: Lang = None,
) -> None:
    """Join a room, or get your seat in it back."""
    from war_cli.launch import Launcher

    use_language(lang)
    second_name, reach = _checked_second(second_name, name, watch), Reach(discovery=discovery)
    launcher = Launcher(display, data_folder(None), reach, auto=auto, second_name=second_name)
    launcher.join(" ".join(invite), _checked(name), watch, ask_for_seat)


def rooms(
    server: Annotated[
        str | None, typer.Argument(metavar="[SERVER]", help="The server's address.")
    ] = None,
    discovery: Discovery = True,
    lang: Lang = None,
) -> None:
    """List a server's public rooms, or with no server the hosts on this network."""
    from war_cli.commands.listings import print_hosts_nearby, print_rooms

    use_language(lang)
    if server is not None:
        print_rooms(server)
    elif discovery:
        print_hosts_nearby()
    else:
        raise WrongCall("Give a server's address, as discovery is switched off.")


def _flags_given(context: typer.Context, names: Collection[str]) -> list[str]:
    sources = (
        (flag, context.get_parameter_source(flag.name or "")) for flag in context.command.params
    )
    typed = (flag for flag, source in sources if source and source.name == "COMMANDLINE")
    return [flag.opts[0] for flag in typed if flag.name in names]


def _checked_second(second_name: str | None, name: str | None, watch: bool) -> str | None:
    second_name = _checked(second_name)
    if second_name and watch:
        raise WrongCall("--with seats two players, and --watch none; leave either out.")
    if second_name and name and name_key(second_name) == name_key(name):
        raise WrongCall("--with needs another name than --name.")
    return second_name


def _checked(name: str | None) -> str | None:
    if name is None:
        return None
    from war_client.connection import checked_name

    wrong_call_unless(checked_name, name)
    return checked_name(name)
