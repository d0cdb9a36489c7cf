"""The commands that only look."""

from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Annotated

import typer
from msgspec.structs import asdict

from war_cli.commands.admin.output import counted, print_json, print_table
from war_cli.commands.admin.target import Target, room_code, target_flags
from war_cli.options import with_flags
from war_server.admin import messages
from war_server.admin.messages import AdminError, NodeStatus, RoomReport, until

if TYPE_CHECKING:
    from war_cli.commands.admin.client import AdminClient

_OF_THE_CHAT = ("chat", "erased_chat", "gone")

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Resting = Annotated[bool, typer.Option("--resting", help="List those that rest instead.")]
Code = Annotated[str, typer.Argument(metavar="CODE", help="A room's code, or its invite.")]


async def statuses(server: "AdminClient", with_load: bool = False) -> list[NodeStatus]:
    replies = await server.ask_all(messages.Status(with_load))
    return [reply.status for reply in replies if reply.status]


async def find_room(server: "AdminClient", code: str) -> RoomReport:
    if not (found := await server.rooms(code) or await server.rooms(code, resting=True)):
        if await server.snapshots(code, None):
            raise AdminError(f"Room {code} is stored, but cannot be read; see the server's log.")
        raise no_such_room(code)
    return found[0]


def no_such_room(code: str) -> AdminError:
    return AdminError(f"There is no room {code}; `war admin rooms` lists them.")


@with_flags(target=target_flags)
def status(target: Target, as_json: AsJson = False) -> None:
    """Show each node and its load."""
    nodes = target.run(lambda server: statuses(server, with_load=True))
    players, rooms = sum(node.players for node in nodes), max(node.saved_rooms for node in nodes)
    banned, resting = len(nodes[0].bans), nodes[0].resting_rooms
    if as_json:
        shared = ("bans", "saved_rooms", "resting_rooms")
        each = [{k: v for k, v in asdict(node).items() if k not in shared} for node in nodes]
        totals = {"players": players, "rooms": rooms, "resting_rooms": resting, "bans": banned}
        print_json({**totals, "nodes": each})
        return
    all_rooms = counted(rooms, "room") + (f" and {resting:,} resting" if resting else "")
    print(counted(players, "player"), all_rooms, counted(banned, "ban"), sep=", ")
    print()
    print_table(
        "NODE ADDRESS STATE UP SOCKETS PLAYERS ROOMS GAMES FLIPS/S CPU".split(),  # noqa: SIM905
        (
            (
                n.id,
                n.address,
                n.state,
                timedelta(seconds=n.up_s),
                n.connections,
                n.players,
                n.loaded_rooms,
                n.games,
                n.flips_per_s,
                f"{n.cpu_percent}%",
            )
            for n in nodes
        ),
    )


@with_flags(target=target_flags)
def rooms(target: Target, resting: Resting = False, as_json: AsJson = False) -> None:
    """List every room in use, private ones too, the busiest first."""
    found = target.run(lambda server: server.rooms(resting=resting))
    found.sort(key=lambda room: (-_here(room), room.code))
    if as_json:
        print_json(
            [{k: v for k, v in asdict(room).items() if k not in _OF_THE_CHAT} for room in found]
        )
    elif found and resting:
        print_table(
            ("CODE", "GAMES", "LAST GAME", "OPENED FROM", "OPENER"),
            ((r.code, r.games_played, _last_game(r), r.opened_from, r.opener) for r in found),
        )
    elif found:
        print_table(
            ("CODE", "NODE", "ACCESS", "MODE", "PHASE", "HERE", "OPENED FROM", "HOST"),
            (
                (
                    r.code,
                    r.node,
                    _access(r),
                    r.mode,
                    r.phase,
                    f"{_here(r)}/{len(r.members)}",
                    r.opened_from,
                    r.host,
                )
                for r in found
            ),
        )
    else:
        print("No room rests." if resting else "There are no rooms.")


@with_flags(target=target_flags)
def show(target: Target, code: Code, as_json: AsJson = False) -> None:
    """Show one room: its members, their addresses and its recent chat."""
    code = room_code(code)
    room = target.run(lambda server: find_room(server, code))
    if as_json:
        print_json(room)
        return
    where = f", on node {room.node}" if room.node else "" if room.loaded else ", not loaded"
    where = ", resting" if room.resting else where
    rounds = "" if room.round is None else f" after {counted(room.round, 'round')}"
    print(f"Room {room.code}: {_access(room)}, {room.mode}, {room.phase}{rounds}{where}")
    print(f"Opened from {room.opened_from}")
    if room.games_played:
        print(f"{counted(room.games_played, 'game')} played, the last on {_last_game(room)}")
    print()
    everyone = room.members + room.gone
    print_table(
        ("ID", "ROLE", "HERE", "ADDRESS", "NAME"),
        ((m.id, m.role, "yes" if m.connected else "no", m.address, m.name) for m in everyone),
    )
    for head, lines in (("SAID", room.chat), ("SAID, AND SINCE ERASED", room.erased_chat)):
        if lines:
            print()
            print_table(("ID", "NAME", head), ((c.player, c.name, c.text) for c in lines))


@with_flags(target=target_flags)
def bans(target: Target, as_json: AsJson = False) -> None:
    """List the bans that are in force."""
    in_force = target.run(statuses)[0].bans
    if as_json:
        print_json(in_force)
    elif in_force:
        rows = ((ban.network, until(ban.until_s), ban.reason or None) for ban in in_force)
        print_table(("NETWORK", "BANNED", "REASON"), rows)
    else:
        print("Nobody is banned.")


def _last_game(room: RoomReport) -> str | None:
    return f"{datetime.fromtimestamp(room.played_at, UTC):%Y-%m-%d}" if room.played_at else None


def _here(room: RoomReport) -> int:
    return sum(member.connected for member in room.members)


def _access(room: RoomReport) -> str:
    access = "public" if room.public else "private"
    return f"{access}+locked" if room.locked else access
