"""Whose chat one person has chosen not to see. The server is never told."""

from war_protocol import events
from war_protocol.view import OPERATOR, View

MAX_MUTED = 100


class Mutes:
    def __init__(self, names: dict[str, str]) -> None:
        self.names = dict(names)  # By player id, so that whoever has left can still be named.

    def set_muted(self, player: str, name: str, on: bool) -> None:
        if not on:
            self.names.pop(player, None)
        elif player != OPERATOR:
            self.names = dict([*self.names.items(), (player, name)][-MAX_MUTED:])

    def hides(self, event: events.Event) -> bool:
        return isinstance(event, events.Said) and event.player in self.names

    def people(self, view: View, me: str) -> dict[str, str]:
        """Who can be muted or unmuted. Someone who has left may still have lines in the chat."""
        here = {m.id: m.name for m in view.members if not (m.bot or m.screen)}
        everyone = here | {line.player: line.name for line in view.chat} | self.names
        return {player: name for player, name in everyone.items() if player not in (me, OPERATOR)}
