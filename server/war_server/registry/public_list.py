"""The live list of public rooms, which shows a room only as it is saved."""

from bisect import bisect_left, insort
from functools import partial
from math import ceil

from war_protocol.events import Rooms
from war_protocol.view import Listing
from war_server.registry.link import Message
from war_server.registry.live_room import Connection, LiveRoom
from war_server.registry.timers import NEVER_MS
from war_server.registry.work_queue import WorkQueue

PAGE_SIZE = 20
UPDATE_EVERY_MS = 500


class PublicList:
    def __init__(self, broadcasts: WorkQueue) -> None:
        self._broadcasts = broadcasts
        self._listings: dict[str, Listing] = {}
        self._in_order: list[Listing] = []
        self._pages: dict[int, tuple[Rooms, Message]] = {}  # Each is encoded once for all.
        self._readers: dict[Connection, Rooms] = {}  # With the page that each saw last.
        self._own: set[str] = set()
        self._of_others: dict[str, Listing] = {}
        self.due_ms = NEVER_MS  # When its readers are next told of a change.
        self._rests_until_ms = 0
        self._is_telling = False

    def note(self, live: LiveRoom) -> None:
        """Call when a room may have changed."""
        if (listing := live.room.summary().listing) != live.listing:
            live.listing = listing
            self._own.add(live.code)
            live.gate.once_saved(partial(self._show, live.code, listing))

    def forget(self, code: str) -> None:
        self._own.discard(code)
        self._show(code, None)

    def show_others(self, listings: list[Listing], now_ms: int) -> None:
        """All that the other nodes list now. This node knows its own rooms better."""
        before, self._of_others = self._of_others, {listing.room: listing for listing in listings}
        for code in before | self._of_others:
            if self._of_others.get(code) != self._listings.get(code) and code not in self._own:
                self._broadcasts.do(1, partial(self._show_other, code), now_ms)

    def subscribe(self, reader: Connection, page: int) -> None:
        self._readers[reader], message = self._page(page)
        reader.link.send(message)

    def readers(self) -> list[Connection]:
        return list(self._readers)

    def unsubscribe(self, reader: Connection) -> None:
        self._readers.pop(reader, None)

    def advance(self, now_ms: int) -> None:
        if self.due_ms > now_ms:
            return
        self.due_ms = self._rests_until_ms = now_ms + UPDATE_EVERY_MS
        if not self._is_telling:
            self.due_ms, self._is_telling = NEVER_MS, True
            for reader in self.readers():
                self._broadcasts.do(1, partial(self._update, reader), now_ms)
            self._broadcasts.do(0, self._note_all_told, now_ms)

    def _update(self, reader: Connection, _now_ms: int) -> None:
        if (seen := self._readers.get(reader)) and self._page(seen.page)[0] != seen:
            self.subscribe(reader, seen.page)

    def _note_all_told(self, _now_ms: int) -> None:
        self._is_telling = False

    def _show_other(self, code: str, _now_ms: int) -> None:
        if code not in self._own:
            self._show(code, self._of_others.get(code))

    def _show(self, code: str, listing: Listing | None) -> None:
        if shown := self._listings.pop(code, None):
            del self._in_order[bisect_left(self._in_order, _rank(shown), key=_rank)]
        if listing:
            self._listings[code] = listing
            insort(self._in_order, listing, key=_rank)
        if listing != shown:
            self._pages.clear()
            if self._readers:
                self.due_ms = self._rests_until_ms

    def _page(self, page: int) -> tuple[Rooms, Message]:
        listings = self._in_order
        pages = max(1, ceil(len(listings) / PAGE_SIZE))
        page = min(page, pages - 1)
        if page not in self._pages:
            rooms = Rooms(listings[page * PAGE_SIZE : (page + 1) * PAGE_SIZE], page, pages)
            self._pages[page] = rooms, Message([rooms])
        return self._pages[page]


def _is_open(listing: Listing) -> bool:
    return listing.phase != "playing" and listing.players < listing.max_players


def _rank(listing: Listing) -> tuple[bool, int, str]:
    return not _is_open(listing), -listing.players, listing.room
