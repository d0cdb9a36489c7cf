"""Carries out one node's requests on a PostgreSQL connection, each kind in one round trip."""

import asyncio
import time
from collections.abc import Callable
from itertools import groupby
from typing import Any, Self

import msgspec

from war_server.logs import log
from war_server.room.past.entries import Entry
from war_server.storage import interface, queries
from war_server.storage.interface import (
    Elsewhere,
    Failed,
    Loaded,
    Node,
    Opening,
    PutAway,
    Request,
    Row,
    SaveResult,
)
from war_server.storage.postgres import statements
from war_server.storage.postgres.database import FAULTS, Connection, explain, is_lost

_NOBODYS_YET = Failed("Another node is taking that room over.")


class PostgresStore:
    """It keeps the epoch of each room that this node has claimed. That is its fencing token."""

    def __init__(self, db: Connection, started_ms: int) -> None:
        self.node_id: int | None = None  # With none, the rooms that it opens are nobody's.
        self._db, self._started_ms = db, started_ms
        self._epochs: dict[str, int] = {}
        self._requests: asyncio.Queue[Request] = asyncio.Queue()
        self._answers: list[tuple[Request, object]] = []

    @classmethod
    async def start(cls, db: Connection) -> Self:
        return cls(db, await db.fetchval(f"SELECT {queries.NOW}"))

    def submit(self, request: Request) -> None:
        self._requests.put_nowait(request)

    def answers(self) -> list[tuple[Request, object]]:
        answers, self._answers = self._answers, []
        return answers

    async def run(self, on_answers: Callable[[], None]) -> None:
        """If it raises, the last batch may have been stored or not, and no room can go on."""
        while True:
            first = await self._requests.get()
            others = [self._requests.get_nowait() for _ in range(self._requests.qsize())]
            answers = await self.carry_out(batch := interface.as_batch([first, *others]))
            self._answers += zip(batch, answers, strict=True)
            on_answers()

    async def carry_out(self, batch: list[Request]) -> list[object]:
        """Raises one of `FAULTS` when the connection is lost, or an answer is overdue."""
        answers: list[object] = []
        for _, group in groupby(batch, type):
            requests = list(group)
            try:
                answers += await self._answer_all(requests)
            except FAULTS as error:
                if is_lost(error):
                    raise
                log.error("%s", sentence := explain(error))
                answers += [Failed(sentence)] * len(requests)
        return answers

    async def _answer_all(self, requests: list[Any]) -> list[Any]:
        match requests[0]:
            case interface.Release():
                return await self._part_with(statements.RELEASE, [r.code for r in requests])
            case interface.Delete():
                return await self._part_with(statements.DELETE, [r.code for r in requests])
            case interface.Load():
                return await self._claim([request.code for request in requests])
            case interface.Open():
                return await self._open(requests)
            case interface.Keep():
                return await self._keep(requests)
            case interface.Read():
                rows = await self._db.fetch(statements.READ, [request.code for request in requests])
                stored = {code: Loaded(*room) for code, *room in rows}
                return [stored.get(request.code) for request in requests]
            case interface.CountBots():
                return await self._count_bots(requests)
        return [await self._answer(request) for request in requests]

    async def _answer(self, request: Request) -> object:
        db = self._db
        match request:
            case interface.Save(rows):
                games = [(row.code, *game) for row in rows for game in row.games]
                columns = *zip(*map(_saved_columns, rows), strict=True), *zip(*games, strict=True)
                statement = statements.SAVE_WITH_GAMES if games else statements.SAVE
                return await self._fenced(statement, [row.code for row in rows], *columns)
            case interface.Sweep(elapsed_ms, resting_days):
                await db.execute(statements.RELEASE_ORPHANS)
                times_ms = self._started_ms, queries.resting_ms(resting_days), elapsed_ms
                return [PutAway(*row) for row in await db.fetch(statements.SWEEP, *times_ms)]
            case interface.ReadPast(code, numbers):
                found = await db.fetch(queries.PAST, code, numbers.start, numbers.stop)
                return [Entry(*row) for row in found]
            case interface.CountRooms(resting):
                return await db.fetchval(queries.COUNT_RESTING if resting else queries.COUNT_IN_USE)
            case interface.ListBans():
                return [interface.Ban(*r) for r in await db.fetch(queries.BANS, int(time.time()))]
            case interface.PutBan(ban):
                await db.execute(queries.PUT_BAN, ban.network, ban.until_s, ban.reason)
            case interface.LiftBan(network):
                await db.execute("DELETE FROM war.bans WHERE network = $1", network)
            case _:
                raise TypeError(request)
        return SaveResult.DONE

    async def _fenced(self, statement: str, codes: list[str], *more: object) -> list[SaveResult]:
        epochs = [self._epochs.get(code) for code in codes]
        rows = await self._db.fetch(statement, codes, epochs, *more)
        ours = {code: SaveResult.DONE if done else SaveResult.REFUSED for code, done in rows}
        return [ours.get(code, SaveResult.LOST) for code in codes]

    async def _part_with(self, statement: str, codes: list[str]) -> list[SaveResult]:
        results = await self._fenced(statement, codes)
        for code, result in zip(codes, results, strict=True):
            if result is not SaveResult.REFUSED:
                self._epochs.pop(code, None)
        return results

    async def _claim(self, codes: list[str]) -> list[object]:
        answers: dict[str, object] = {}
        for code, epoch, *room in await self._db.fetch(statements.CLAIM, codes, self.node_id):
            self._epochs[code], answers[code] = epoch, Loaded(*room)
        if others := set(codes) - answers.keys():
            # Only a later statement sees the node that has just won a race for the room.
            for code, *node in await self._db.fetch(statements.OWNERS, others, self.node_id):
                answers[code] = Elsewhere(Node(*node)) if node[0] else _NOBODYS_YET
        return [answers.get(code) for code in codes]

    async def _open(self, requests: list[interface.Open]) -> list[Opening]:
        runs = [
            (
                *(self._started_ms, each.row.summary.address, each.key_hash, each.seeks),
                *(each.row.code, each.quotas.max_rooms_per_address, each.quotas.max_rooms),
                *(each.passes_over, self.node_id, *_columns(each.row)),
            )
            for each in requests
        ]
        only_to_lock = (None,) * len(runs[0])
        _, *rows = await self._db.fetchmany(statements.OPEN, [only_to_lock, *runs])
        answers = []
        for request, (found, obstacle, epoch, spare, rests) in zip(requests, rows, strict=True):
            gave_way = PutAway(spare, rests) if spare else None
            if epoch:
                self._epochs[request.row.code] = epoch
            answers.append(Opening(gave_way=gave_way) if epoch else Opening(found, obstacle))
        return answers

    async def _keep(self, requests: list[interface.Keep]) -> list[interface.Slot | Failed]:
        runs = [
            (each.code, each.quotas.max_resting_rooms_per_address, each.quotas.max_resting_rooms)
            for each in requests
        ]
        _, *rows = await self._db.fetchmany(statements.KEEP, [(None, None, None), *runs])
        return [interface.Slot(*slot) if is_free else _NOBODYS_YET for is_free, *slot in rows]

    async def _count_bots(self, requests: list[interface.CountBots]) -> list[interface.Bots]:
        """A class that all add a bot at once asks one question."""
        answers = {}
        for address, most in {(request.address, request.most) for request in requests}:
            giving_way = statements.GIVE_WAY_TO_A_BOT, self._started_ms, address, most
            spare = next((PutAway(*row) for row in await self._db.fetch(*giving_way)), None)
            rows = await self._db.fetch(queries.BOTS, address)
            answers[address] = interface.Bots({row["code"]: row["bots"] for row in rows}, spare)
        return [answers[request.address] for request in requests]


def _columns(row: Row) -> tuple[object, ...]:
    its = row.summary
    figures = its.people, its.bots, its.lasts_ms, its.safe_ms
    return row.snapshot, *figures, " ".join(its.key_hashes), its.seeks, its.seek_rank, its.may_rest


def _saved_columns(row: Row) -> tuple[object, ...]:
    listing = row.summary.listing and msgspec.msgpack.encode(row.summary.listing)
    return *_columns(row), listing, row.summary.is_occupied, row.is_progress
