"""The other people in the walker's room, who play, talk, come and go."""

from contextlib import suppress

import war_client
from tests.walks.odd_text import ODD_TEXT
from war_client import Failure
from war_client.connection import enter, new_key
from war_protocol import actions, commands
from war_protocol.rules import OPTIONS
from war_server.room.members import tokens

_MOST_PRESENT = 4
NAMES = ("Ann", "Bo", "Cy", "Dee", "Maximiliana Longname")
# How often each is sent, among those on offer. Most of them would hold the game up.
_WEIGHTS = {
    commands.Start: 30,
    commands.Chat: 6,
    commands.WantRematch: 3,
    commands.AnswerRequest: 3,
    commands.ChangeRules: 2,
    commands.AddBot: 1,
    commands.AutoFlip: 1,
    commands.Watch: 1,
    commands.Lock: 1,
    commands.Publish: 1,
    commands.Pause: 1,
    commands.Finish: 1,
    commands.EndGame: 1,
    commands.EvenOut: 1,
    commands.Kick: 0.5,
}


class Others:
    def __init__(self, chance):
        self._chance = chance
        self._clients = []
        self._away = []  # Their closed clients, which still have the tokens.
        self._token_hashes = set()

    def hold(self, member):
        """By its token, since the walker may regain a place that one of them had."""
        return member.token_hash in self._token_hashes

    async def open_room(self, server, rules):
        """Returns its host, who has one guest."""
        host = self._note(await war_client.create(server.url, "Ann", rules))
        self._note(await war_client.join(host.invite, "Bo"))
        return host

    async def act(self, server, code):
        """One of them does something in that room. Returns what, in words."""
        here = [c for c in self._clients if c.status == "connected" and c.view.room == code]
        ways = {self._flip: 12, self._command: 8, self._drop: 1, self._leave: 0.5} if here else {}
        if len(here) < _MOST_PRESENT:
            ways[self._join] = 1
        if any(client.view.room == code for client in self._away):
            ways |= {self._return: 2, self._lapse: 1, self._ask_for_seat: 1}
        (way,) = self._chance.choices(list(ways), list(ways.values()))
        try:
            return await way(server, code, here)
        except Failure as refusal:
            return f"another person is refused: {refusal.message}"

    async def drop_all(self, code):
        for client in self._clients:
            if client.status != "ended" and client.view.room == code:
                await client.close()
                self._away.append(client)

    async def close(self):
        for client in self._clients:
            await client.close()

    def _note(self, client):
        self._clients.append(client)
        self._token_hashes.add(tokens.hashed(client.token))
        return client

    def _one_who_is_away(self, code):
        return self._chance.choice([client for client in self._away if client.view.room == code])

    async def _flip(self, server, code, here):
        for client in here:
            client.flip()
        return "the others flip"

    async def _command(self, server, code, here):
        hosts = [client for client in here if client.view.host == client.player]
        client = self._chance.choice(here + 2 * hosts)
        view, player = client.view, client.player
        kinds = [kind for kind in _WEIGHTS if actions.is_offered(kind, view, player)]
        (kind,) = self._chance.choices(kinds, [_WEIGHTS[kind] for kind in kinds])
        command = self._build(kind, view, player)
        client.send(command)
        return f"{_name(client)} sends {command}"

    def _build(self, kind, view, player):
        choice = self._chance.choice
        match kind:
            case commands.Chat:
                return kind(choice(ODD_TEXT))
            case commands.ChangeRules:
                name = choice([name for name in OPTIONS if name != "mode"])
                return kind({name: choice(OPTIONS[name].choices)})
            case commands.AnswerRequest:
                request = view.seat_requests[0]
                return kind(request.player, request.number, choice((True, False)))
            case commands.Kick:
                return kind(choice(actions.targets(kind, view, player)).id)
        return kind(self._chance.random() < 0.4) if "on" in kind.__struct_fields__ else kind()

    async def _join(self, server, code, here):
        name = self._chance.choice(self._chance.choice((NAMES, ODD_TEXT)))
        watch = self._chance.random() < 0.2
        self._note(await war_client.join(f"{server.url}/{code}", name, watch=watch))
        return f"{name!r} joins{' to watch' if watch else ''}"

    async def _leave(self, server, code, here):
        client = self._chance.choice(here)
        name = _name(client)
        await client.leave()
        return f"{name} leaves"

    async def _drop(self, server, code, here):
        client = self._chance.choice(here)
        await client.close()
        self._away.append(client)
        return f"{_name(client)} drops"

    async def _return(self, server, code, here):
        client = self._one_who_is_away(code)
        self._away.remove(client)
        self._note(await war_client.resume(f"{server.url}/{code}", client.token))
        return f"{_name(client)} comes back"

    async def _lapse(self, server, code, here):
        client = self._one_who_is_away(code)
        is_loaded = server.router.rooms.get(code) is not None
        if is_loaded and (member := server.view(code).member(client.player)) and member.away:
            server.let_lapse(code, client.player)
        return f"{_name(client)} stays away for long"

    async def _ask_for_seat(self, server, code, here):
        name = _name(self._one_who_is_away(code))
        with suppress(Failure):  # Asking is answered with a refusal.
            self._note(
                await enter([server.url], commands.Join(code, name, False, new_key(), "ask"))
            )
        return f"someone asks for the seat of {name}"


def _name(client):
    member = client.view.member(client.player)
    return member.name if member else "someone"
