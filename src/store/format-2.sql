-- From format 1 to format 2.

-- Sending and fetching.

-- Mail goes by rank: 0 for replies, 1 for the rest of players' mail, 2 for spectators' digests.
ALTER TABLE outbox ADD COLUMN rank INTEGER NOT NULL DEFAULT 1;
-- When it was refused, in milliseconds, if no mail has gone since: the cause may be in this mail or in our account.
ALTER TABLE outbox ADD COLUMN doubted INTEGER;
-- Other mail has gone since it was refused.
ALTER TABLE outbox ADD COLUMN singled_out INTEGER NOT NULL DEFAULT 0;
-- How often our own provider has taken it and then sent it back.
ALTER TABLE outbox ADD COLUMN returned INTEGER NOT NULL DEFAULT 0;
UPDATE outbox SET rank = 0 WHERE lane = 'reply' AND state != 'sent';
UPDATE outbox SET rank = 2, lane = 'spectator' WHERE state != 'sent' AND envelope ->> 'unsubscribe' IS NOT NULL;
UPDATE outbox SET first = id IN (SELECT min(id) FROM outbox WHERE state = 'queued' GROUP BY recipient, lane)
    WHERE state = 'queued';
DROP INDEX outbox_heads;
CREATE INDEX outbox_heads ON outbox (rank) WHERE first;
CREATE INDEX outbox_doubted ON outbox (doubted) WHERE doubted IS NOT NULL;

-- The messages at or before the cursor that the server has yet to hand over, as JSON.
ALTER TABLE cursors ADD COLUMN withheld TEXT NOT NULL DEFAULT '[]';

-- 1 if it came with a seat's live key, 2 if with another live key, as a GM's is. Such mail is taken first.
ALTER TABLE inbox ADD COLUMN precedence INTEGER NOT NULL DEFAULT 0;
CREATE INDEX inbox_keyed ON inbox (received) WHERE fate = 'new' AND precedence > 0;
CREATE INDEX inbox_new_by_sender ON inbox (sender, received) WHERE fate = 'new';

-- When the GM was last warned of each thing that lasts.
CREATE TABLE warnings (
    topic TEXT PRIMARY KEY,
    at INTEGER NOT NULL
) STRICT;


-- Running the daemon.

-- The messages that have been picked up and not yet settled.
CREATE TABLE attempts (
    message INTEGER PRIMARY KEY REFERENCES inbox ON DELETE CASCADE,
    in_hand INTEGER NOT NULL,
    crashes INTEGER NOT NULL -- how often the daemon has died with it in hand
) STRICT;
CREATE TRIGGER inbox_settled AFTER UPDATE OF fate ON inbox BEGIN
    DELETE FROM attempts WHERE message = new.id;
END;


-- Files.

-- A reply names the mail that it quotes.
CREATE INDEX outbox_by_message ON outbox (envelope ->> 'id');


-- The office.
ALTER TABLE keys ADD COLUMN topic TEXT; -- JSON, where a plain reply to the key's mail is not orders
ALTER TABLE inbox ADD COLUMN notable INTEGER NOT NULL DEFAULT 0; -- a player sent it, and it came to nothing
CREATE INDEX inbox_notable ON inbox (sender, received) WHERE notable;
