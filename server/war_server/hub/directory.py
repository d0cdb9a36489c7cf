"""The live list of public rooms, and quick match."""

from war_protocol.events import Rooms
from war_protocol.rules import Mode
from war_protocol.view import Listing
from war_server.hub.outbox import Outbox
from war_server.hub.peer import Peer, Venue
from war_server.room import views

PAGE_SIZE = 20
UPDATE_EVERY_MS = 500


class Directory:
    def __init__(self, outbox: Outbox) -> None:
        self._outbox = outbox
        self._listings: dict[str, Listing] = {}
        self._in_order: list[Listing] | None = None
        self._readers: dict[Peer, Rooms] = {}  # With the page that each saw last.
        self.update_at_ms: int | None = None

    def note(self, venue: Venue, now_ms: int) -> None:
        """Call when a room has changed. Only a room that a stranger could enter is listed."""
        room = venue.room
        if not room.state.public or room.state.locked or room.is_empty:
            self.forget(venue.code, now_ms)
        elif (listing := views.listing(room)) != self._listings.get(venue.code):
            self._listings[venue.code] = listing
            self._changed(now_ms)

    def forget(self, code: str, now_ms: int) -> None:
        if self._listings.pop(code, None):
            self._changed(now_ms)

    def subscribe(self, peer: Peer, page: int) -> None:
        self._readers[peer] = self._page(page)
        self._outbox.send([peer], [self._readers[peer]])

    def unsubscribe(self, peer: Peer) -> None:
        self._readers.pop(peer, None)

    def advance(self, now_ms: int) -> None:
        if self.update_at_ms is not None and self.update_at_ms <= now_ms:
            self.update_at_ms = None
            for peer, seen in self._readers.items():
                if self._page(seen.page) != seen:
                    self.subscribe(peer, seen.page)

    def matches(self, mode: Mode) -> list[str]:
        """Rooms with a free seat and no game under way, the best first."""
        return [
            listing.room
            for listing in self._ordered()
            if listing.mode == mode and _is_open(listing)
        ]

    def _changed(self, now_ms: int) -> None:
        self._in_order = None
        if self._readers and self.update_at_ms is None:
            self.update_at_ms = now_ms + UPDATE_EVERY_MS

    def _ordered(self) -> list[Listing]:
        if self._in_order is None:
            self._in_order = sorted(
                self._listings.values(), key=lambda room: (not _is_open(room), -room.players)
            )
        return self._in_order

    def _page(self, page: int) -> Rooms:
        listings = self._ordered()
        pages = max(1, -(-len(listings) // PAGE_SIZE))
        page = min(page, pages - 1)
        return Rooms(listings[page * PAGE_SIZE : (page + 1) * PAGE_SIZE], page, pages)


def _is_open(listing: Listing) -> bool:
    return listing.phase != "playing" and listing.players < listing.max_players
