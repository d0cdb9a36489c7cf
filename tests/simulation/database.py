"""A model of the shared database: the real SQLite store, with leases and epochs around it.

It is harsher than PostgreSQL: a node's statements can land long after its lease has ended.
"""

from dataclasses import dataclass
from itertools import count

from tests.support.storage import MemoryStorage
from war_protocol.view import Listing
from war_server.cluster.lease_period import LEASE_MS
from war_server.cluster.partitions import NodeReport
from war_server.storage.interface import (
    Delete,
    Elsewhere,
    Load,
    Open,
    Opening,
    Read,
    Release,
    Save,
    SaveResult,
)


@dataclass
class Claim:
    node: int | None
    epoch: int
    listing: Listing | None = None


class Database:
    def __init__(self, time, on_stored, past):
        self._time, self._on_stored, self._past = time, on_stored, past
        self.store, self.claims = MemoryStorage(), {}
        self.node_ids, self._epochs = count(1), count(1)
        self._reports = {}  # By node id, each with when it was made.

    def is_alive(self, node_id):
        if node_id in self._reports and self._time.now_ms - self._reports[node_id][1] >= LEASE_MS:
            self.end_session(node_id)
        return node_id in self._reports

    def begin_session(self, node, is_serving):
        self._reports[node.id] = NodeReport(node, 0, is_serving, []), self._time.now_ms

    def end_session(self, node_id):
        self._reports.pop(node_id, None)

    def beat(self, node, is_serving, out_of_reach):
        """None if the session has ended."""
        if not self.is_alive(node.id):
            return None
        now_ms = self._time.now_ms
        self._reports[node.id] = NodeReport(node, 0, is_serving, out_of_reach), now_ms
        alive = [self._reports[each] for each in [*self._reports] if self.is_alive(each)]
        return [NodeReport(r.node, now_ms - at, r.is_serving, r.out_of_reach) for r, at in alive]

    def listings(self, but_for):
        others = (claim for claim in self.claims.values() if claim.node != but_for)
        return [claim.listing for claim in others if claim.listing and self.is_alive(claim.node)]

    def answer(self, request, node_id, epochs):
        answer = self._carry_out(request, node_id, epochs)
        self._past.stored(self.store.db)
        return answer

    def _carry_out(self, request, node_id, epochs):
        match request:
            case Save(rows):
                return [self._save(row, epochs) for row in rows]
            case Release(code) | Delete(code):
                if not self.passes_fence(code, epochs):
                    return SaveResult.LOST
                self._hand_to(code, None, {})
            case Load(code) if claim := self.claims.get(code):
                if claim.node != node_id and self.is_alive(claim.node):
                    return Elsewhere(self._reports[claim.node][0].node)
                self._hand_to(code, node_id, epochs)
        answer = self.store.answer(request)
        if isinstance(request, Open) and answer == Opening():
            self._hand_to(request.row.code, node_id, epochs)
            self._on_stored(request.row.code, request.row.snapshot)
        return answer

    def passes_fence(self, code, epochs):
        return code in self._past.rooms and self.claims[code].epoch == epochs.get(code)

    def _save(self, row, epochs):
        if not self.passes_fence(row.code, epochs):
            return SaveResult.LOST
        self.claims[row.code].listing = row.summary.listing
        (result,) = self.store.answer(Save([row]))
        self._on_stored(row.code, self.store.answer(Read(row.code)).snapshot)
        return result

    def _hand_to(self, code, node_id, epochs):
        self.claims[code] = Claim(node_id, next(self._epochs))
        epochs[code] = self.claims[code].epoch


class SlowStorage:
    """`Storage` for one lease. `carry` takes each piece of work there and back, in order."""

    def __init__(self, database, node_id, carry):
        self._database, self._node_id, self._carry = database, node_id, carry
        self._epochs, self.answered = {}, []

    def submit(self, request):
        self._carry(lambda: (request, self._database.answer(request, self._node_id, self._epochs)))

    def answers(self):
        answers, self.answered = self.answered, []
        return answers
