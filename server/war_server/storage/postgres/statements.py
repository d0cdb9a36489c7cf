"""The statements that one node makes about rooms.

None waits for a locked row, which would hold up every other room. None is inside a longer
transaction, as a node that froze there would hold up its own takeover.
"""

from war_server.storage import queries
from war_server.storage.postgres.schema import KEEPING_LOCK, LOCKS, NODE, OPENING_LOCK, is_dead

SAVED = "progress || snapshot"
_FREE = "FOR NO KEY UPDATE SKIP LOCKED"
_RELEASED = f"{queries.RELEASED}, listing = NULL, node = NULL, epoch = DEFAULT"


def _fenced(change: str, then: str = "") -> str:
    """Says, of each room that still has the epoch given, whether it could be changed."""
    ours = """
        SELECT code FROM war.rooms JOIN unnest($1::text[], $2::bigint[]) AS given (code, epoch)
        USING (code, epoch)
    """
    return f"""
        WITH free AS ({ours} FOR NO KEY UPDATE OF rooms SKIP LOCKED),
            done AS ({change} rooms.code IN (TABLE free) RETURNING rooms.code){then}
        SELECT code, code IN (TABLE done) FROM ({ours}) AS ours
    """


_SAVE = f"""
    UPDATE war.rooms SET
        snapshot = CASE WHEN is_progress THEN rooms.snapshot ELSE new.snapshot END,
        progress = CASE WHEN is_progress THEN new.snapshot ELSE '' END,
        people = new.people, bots = new.bots, lasts_ms = new.lasts_ms, safe_ms = new.safe_ms,
        key_hashes = string_to_array(keys, ' '), seeks = new.seeks,
        seek_rank = new.seek_rank, listing = new.listing, may_rest = new.may_rest,
        resting = resting AND NOT occupied,
        empty_since_ms = CASE WHEN NOT occupied THEN coalesce(empty_since_ms, {queries.NOW}) END
    FROM unnest(
        $1, $3::bytea[], $4::int[], $5::int[], $6::bigint[], $7::bigint[], $8::text[], $9::text[],
        $10::int[], $11::bool[], $12::bytea[], $13::bool[], $14::bool[]
    ) AS new (
        code, snapshot, people, bots, lasts_ms, safe_ms, keys, seeks, seek_rank, may_rest, listing,
        occupied, is_progress
    )
    WHERE rooms.code = new.code AND
"""
_ADD_TO_PAST = f""",
    games AS (
        SELECT * FROM unnest($15::text[], $16::int[], $17::bytea[]) AS games (code, number, game)
        WHERE code IN (TABLE done)
    ),
    added AS (
        INSERT INTO war.past TABLE games
        ON CONFLICT (code, number) DO UPDATE SET game = excluded.game
    ),
    trimmed AS (
        DELETE FROM war.past USING games
        WHERE {queries.TOO_OLD_TO_KEEP.format(code="games.code", number="games.number")}
    )
"""
SAVE, SAVE_WITH_GAMES = _fenced(_SAVE), _fenced(_SAVE, _ADD_TO_PAST)
RELEASE = _fenced(f"UPDATE war.rooms SET {_RELEASED} WHERE")
DELETE = _fenced("DELETE FROM war.rooms WHERE")

CLAIM = f"""
    UPDATE war.rooms SET node = $2, epoch = DEFAULT, listing = NULL
    WHERE code IN (
        SELECT code FROM war.rooms
        WHERE code = ANY($1) AND (node IS NULL OR node = $2 OR {is_dead("node")}) {_FREE}
    )
    RETURNING code, epoch, {SAVED}, {queries.STORED}
"""
READ = f"SELECT code, {SAVED}, {queries.STORED} FROM war.rooms WHERE code = ANY($1)"
OWNERS = f"""
    SELECT code, {NODE} FROM war.rooms
    LEFT JOIN war.nodes ON id = node AND id <> $2 AND NOT {is_dead("id")} WHERE code = ANY($1)
"""


def _put_away(which: str) -> str:
    """The parts of a `WITH`. Its table `gone` has the fields of `PutAway`."""
    return f"""
        gone AS (
            SELECT code, {queries.WILL_REST} AS rests FROM war.rooms
            WHERE {which} AND empty_since_ms IS NOT NULL {_FREE}
        ),
        rested AS (
            UPDATE war.rooms SET resting = true
            WHERE code = ANY(ARRAY(SELECT code FROM gone WHERE rests))
        ),
        deleted AS (
            DELETE FROM war.rooms WHERE code = ANY(ARRAY(SELECT code FROM gone WHERE NOT rests))
        )
    """


GIVE_WAY_TO_A_BOT = f"WITH {_put_away(f'code = {queries.TO_GIVE_WAY_TO_A_BOT}')} TABLE gone"
# Without the aggregate, the planner hopes for an early match, and reads every room.
_WITH_KEY = "SELECT (array_agg(code))[1] FROM war.rooms WHERE key_hashes @> ARRAY[$3::text]"
# A statement does not see what was committed while it waited for the lock. So each batch begins
# with a run that has no code, and only takes the lock.
OPEN = f"""
    WITH locked AS (SELECT pg_advisory_xact_lock({LOCKS}, {OPENING_LOCK})),
    verdict AS ({queries.VERDICT_ON_OPENING.format(room_with_key=_WITH_KEY)}),
    wanted AS (SELECT * FROM verdict WHERE found IS NULL AND $5 IS NOT NULL),
    {_put_away("code = (SELECT spare FROM wanted)")},
    opened AS (
        INSERT INTO war.rooms (
            code, address, node, snapshot, people, bots, lasts_ms, safe_ms, key_hashes, seeks,
            seek_rank, may_rest, empty_since_ms
        )
        SELECT $5, $2, $9, $10, $11, $12, $13, $14, string_to_array($15, ' '), $16, $17, $18,
            {queries.NOW}
        FROM wanted WHERE obstacle IS NULL OR EXISTS (TABLE gone)
        RETURNING epoch
    )
    SELECT found, obstacle, (TABLE opened), gone.* FROM locked, verdict LEFT JOIN gone ON true
"""
# It takes its lock in the same way. It has no verdict on a room that is locked, or is not there.
KEEP = f"""
    WITH locked AS (SELECT pg_advisory_xact_lock({LOCKS}, {KEEPING_LOCK})),
    room AS (SELECT code FROM war.rooms WHERE code = $1 {_FREE}),
    verdict AS (SELECT * FROM ({queries.VERDICT_ON_KEEPING}) AS any_room WHERE EXISTS (TABLE room)),
    {_put_away("code = (SELECT spare FROM verdict) AND resting")},
    granted AS (
        UPDATE war.rooms SET has_slot = true
        WHERE code = $1 AND (SELECT obstacle IS NULL OR EXISTS (TABLE gone) FROM verdict)
        RETURNING code
    )
    SELECT EXISTS (TABLE room), EXISTS (TABLE granted), (SELECT code FROM gone) FROM locked
"""

# Every node sweeps, so the clock gains no more than the time since anyone did.
SWEEP = f"""
    WITH ticked AS (
        UPDATE war.meta SET swept_at = now(), clock_ms = clock_ms + greatest(
            0, least($3::bigint, 1000 * extract(epoch FROM now() - swept_at))
        )
    ), lifted AS (DELETE FROM war.bans WHERE until_s <= extract(epoch FROM now())),
    expired AS ({queries.EXPIRED} {_FREE}),
    too_old AS ({queries.RESTED_TOO_LONG} {_FREE}),
    {_put_away("code = ANY(ARRAY(TABLE expired UNION ALL TABLE too_old))")}
    TABLE gone
"""
RELEASE_ORPHANS = f"""
    UPDATE war.rooms SET {_RELEASED} WHERE code IN (
        SELECT code FROM war.rooms
        WHERE node IS NOT NULL AND node NOT IN (SELECT id FROM war.nodes) AND {is_dead("node")}
        LIMIT 1000 {_FREE}
    )
"""
