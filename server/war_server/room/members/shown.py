"""A member as the others see them."""

from war_protocol import view
from war_server.room.snapshot import MemberState

_PUBLIC_FIELDS = [name for name in view.Member.__struct_fields__ if name != "away"]


def as_shown(member: MemberState, away: bool) -> view.Member:
    return view.Member(**{name: getattr(member, name) for name in _PUBLIC_FIELDS}, away=away)
