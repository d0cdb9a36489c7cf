-- Rooms age on the store's own clock, may rest, and have a past.
-- Each lease has its own secret and certificate.
DROP TABLE IF EXISTS war.matchmakers;
ALTER TABLE war.meta DROP secret,
    ADD clock_ms bigint NOT NULL DEFAULT 0, ADD swept_at timestamptz NOT NULL DEFAULT now();

ALTER TABLE war.rooms ADD bots integer, ADD empty_since_ms bigint, ADD lasts_ms bigint,
    ADD safe_ms bigint, ADD may_rest boolean NOT NULL DEFAULT false,
    ADD has_slot boolean NOT NULL DEFAULT false, ADD resting boolean NOT NULL DEFAULT false,
    ADD progress bytea NOT NULL DEFAULT '';  -- Last, so that the log can leave out all before it.
UPDATE war.rooms SET node = NULL, listing = NULL, seeks = NULL, empty_since_ms = least(
    0, 1000 * extract(epoch FROM empty_since - coalesce((SELECT max(seen_at) FROM war.nodes), now()))
);
ALTER TABLE war.rooms DROP empty_since, DROP lasts;
-- Resting rooms may be many, so no statement that runs often reads them.
DROP INDEX war.rooms_address_idx;
CREATE INDEX ON war.rooms (address) WHERE NOT resting;
CREATE INDEX ON war.rooms ((empty_since_ms + lasts_ms)) WHERE NOT resting;
CREATE INDEX ON war.rooms (address, empty_since_ms) WHERE has_slot;
CREATE INDEX ON war.rooms (empty_since_ms) WHERE resting;
CREATE INDEX ON war.rooms (node) WHERE node IS NOT NULL;
CREATE INDEX ON war.rooms (seeks) WHERE seeks IS NOT NULL;

-- Both functions change meta first, so that two nodes take their turns and cannot deadlock.
ALTER TABLE war.meta ADD slots integer NOT NULL DEFAULT 0;
CREATE TABLE war.slots (address text PRIMARY KEY, held integer NOT NULL);
CREATE INDEX ON war.slots (held);
CREATE FUNCTION war.slot_granted() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    UPDATE war.meta SET slots = slots + 1;
    INSERT INTO war.slots VALUES (new.address, 1)
    ON CONFLICT (address) DO UPDATE SET held = slots.held + 1;
    RETURN NULL;
END $$;
CREATE FUNCTION war.slot_freed() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    UPDATE war.meta SET slots = slots - 1;
    DELETE FROM war.slots WHERE address = old.address AND held = 1;
    UPDATE war.slots SET held = held - 1 WHERE address = old.address;
    RETURN NULL;
END $$;
CREATE TRIGGER slot_granted AFTER UPDATE OF has_slot ON war.rooms
    FOR EACH ROW WHEN (new.has_slot > old.has_slot) EXECUTE FUNCTION war.slot_granted();
CREATE TRIGGER slot_freed AFTER DELETE ON war.rooms
    FOR EACH ROW WHEN (old.has_slot) EXECUTE FUNCTION war.slot_freed();

CREATE TABLE war.past (
    code text REFERENCES war.rooms ON DELETE CASCADE,
    number integer,
    game bytea NOT NULL,
    PRIMARY KEY (code, number)
);

TRUNCATE war.nodes;
ALTER TABLE war.nodes ADD secret bytea NOT NULL, ADD certificate text NOT NULL;
