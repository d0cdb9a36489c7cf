"""The live list of public rooms, and quick match."""

from bisect import bisect_left, insort
from itertools import islice, takewhile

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
        self._in_order: list[Listing] = []
        self._readers: dict[Peer, Rooms] = {}  # With the page that each saw last.
        self.update_at_ms: int | None = None

    def note(self, venue: Venue, now_ms: int) -> None:
        """Call when a room has changed. Only a room that a stranger could enter is listed."""
        room = venue.room
        if not room.state.public or room.state.locked or room.is_empty:
            self.forget(venue.code, now_ms)
        elif (listing := views.listing(room)) != self._listings.get(venue.code):
            self.forget(venue.code, now_ms)
            self._listings[venue.code] = listing
            insort(self._in_order, listing, key=_rank)
            self._changed(now_ms)

    def forget(self, code: str, now_ms: int) -> None:
        if listing := self._listings.pop(code, None):
            del self._in_order[bisect_left(self._in_order, _rank(listing), key=_rank)]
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
        """The best few rooms with a free seat and no game under way."""
        open_rooms = takewhile(_is_open, self._in_order)
        return list(islice((room.room for room in open_rooms if room.mode == mode), PAGE_SIZE))

    def _changed(self, now_ms: int) -> None:
        if self._readers and self.update_at_ms is None:
            self.update_at_ms = now_ms + UPDATE_EVERY_MS

    def _page(self, page: int) -> Rooms:
        listings = self._in_order
        pages = max(1, -(-len(listings) // PAGE_SIZE))
        page = min(page, pages - 1)
        return Rooms(listings[page * PAGE_SIZE : (page + 1) * PAGE_SIZE], page, pages)


def _is_open(listing: Listing) -> bool:
    return listing.phase != "playing" and listing.players < listing.max_players


def _rank(listing: Listing) -> tuple[bool, int, str]:
    return not _is_open(listing), -listing.players, listing.room
