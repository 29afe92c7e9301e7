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

ALTER TABLE installation ADD COLUMN id TEXT NOT NULL DEFAULT '';
ALTER TABLE installation ADD COLUMN copied INTEGER;                     -- in a backup, when it was made
ALTER TABLE installation ADD COLUMN changes INTEGER NOT NULL DEFAULT 0; -- it only grows
ALTER TABLE installation ADD COLUMN erased INTEGER NOT NULL DEFAULT 0;  -- messages whose text may still be in the log
ALTER TABLE installation ADD COLUMN committed INTEGER NOT NULL DEFAULT 0; -- the latest time that a commit has had
UPDATE installation SET id = lower(hex(randomblob(16)));
CREATE TRIGGER game_changed AFTER UPDATE OF revision ON games BEGIN
    UPDATE installation SET changes = changes + 1;
END;
CREATE TRIGGER message_came AFTER INSERT ON inbox BEGIN
    UPDATE installation SET changes = changes + 1;
END;
CREATE TRIGGER message_erased AFTER UPDATE OF raw ON inbox WHEN new.raw IS NULL AND old.raw IS NOT NULL BEGIN
    UPDATE installation SET erased = erased + 1;
END;

-- The latest time that a commit to each game has had, by which to tell that the clock has been put back.
CREATE TABLE game_times (
    game INTEGER PRIMARY KEY REFERENCES games ON DELETE CASCADE,
    committed INTEGER NOT NULL
) STRICT;
INSERT INTO game_times SELECT id, coalesce(unixepoch(iif(json_valid(record), record ->> '$.turn.announced', NULL)), 0) FROM games;
UPDATE installation SET committed = coalesce((SELECT max(committed) FROM game_times), 0);

-- The latest time that this database was put back from a copy.
CREATE TABLE restoration (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    copied INTEGER NOT NULL,
    restored INTEGER NOT NULL,
    after_message INTEGER NOT NULL, -- no message up to this one is held
    certain INTEGER NOT NULL,       -- it is known that time was lost
    announced INTEGER NOT NULL      -- the games have been paused, and the GM told
) STRICT;

-- Mail from the lost time, which waits for the GM.
CREATE TABLE restoration_holds (
    message INTEGER PRIMARY KEY REFERENCES inbox ON DELETE CASCADE,
    subject TEXT NOT NULL,
    listed INTEGER NOT NULL -- the GM has been told of it
) STRICT;

CREATE TRIGGER held_message_erased AFTER UPDATE OF raw ON inbox WHEN new.raw IS NULL BEGIN
    DELETE FROM restoration_holds WHERE message = new.id;
END;

-- Keys that were once ours, so that a reply to one is not taken for a sign of another installation.
CREATE TABLE retired_keys (
    key TEXT PRIMARY KEY
) STRICT, WITHOUT ROWID;
CREATE TRIGGER key_retired AFTER DELETE ON keys BEGIN
    INSERT OR IGNORE INTO retired_keys VALUES (old.key);
END;


-- Files.

-- Any bytes, kept once however many refer to them.
CREATE TABLE files (
    hash TEXT PRIMARY KEY, -- SHA-256 of the bytes as they came
    size INTEGER NOT NULL,
    deflated INTEGER NOT NULL,
    content BLOB NOT NULL
) STRICT;

-- What keeps a file alive. An undo removes none, as it removes nothing from the journal.
CREATE TABLE file_uses (
    game INTEGER NOT NULL REFERENCES games,
    owner TEXT NOT NULL COLLATE NOCASE, -- the seat that sent it, whose share of the game's room it takes
    hash TEXT NOT NULL REFERENCES files,
    step INTEGER NOT NULL,              -- the step that was open when it first came
    PRIMARY KEY (game, owner, hash)
) STRICT, WITHOUT ROWID;
CREATE INDEX file_uses_by_hash ON file_uses (hash);
CREATE TRIGGER file_released AFTER DELETE ON file_uses BEGIN
    DELETE FROM files WHERE hash = old.hash AND NOT EXISTS (SELECT 1 FROM file_uses WHERE hash = old.hash);
END;

-- A reply names the mail that it quotes.
CREATE INDEX outbox_by_message ON outbox (envelope ->> 'id');


-- The web page.

-- Sign-in links and sessions.
CREATE TABLE passes (
    hash TEXT PRIMARY KEY, -- SHA-256 of its token
    is_link INTEGER NOT NULL,
    address TEXT NOT NULL,
    issued INTEGER NOT NULL,
    expires INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX passes_by_holder ON passes (address);
CREATE INDEX passes_by_age ON passes (expires);

-- A letter, once for each address that wrote or got it.
CREATE TABLE letter_copies (
    game INTEGER NOT NULL REFERENCES games,
    address TEXT NOT NULL,
    seat TEXT NOT NULL COLLATE NOCASE,
    at INTEGER NOT NULL,
    writer TEXT,
    is_own INTEGER NOT NULL,
    company TEXT NOT NULL,
    text TEXT NOT NULL,
    author TEXT -- the address of whoever wrote it, even anonymously. Only `player forget` reads it
) STRICT;
CREATE INDEX letter_copies_by_reader ON letter_copies (game, seat, address, is_own);

CREATE TABLE webhooks (
    game INTEGER PRIMARY KEY REFERENCES games,
    url TEXT NOT NULL
) STRICT;

-- The office.
ALTER TABLE keys ADD COLUMN topic TEXT; -- JSON, where a plain reply to the key's mail is not orders
ALTER TABLE inbox ADD COLUMN notable INTEGER NOT NULL DEFAULT 0; -- a player sent it, and it came to nothing
CREATE INDEX inbox_notable ON inbox (sender, received) WHERE notable;


-- Packed text: see texts.rs. A column of the type ANY holds packed text.

CREATE TABLE texts (
    id INTEGER PRIMARY KEY,
    hash BLOB NOT NULL,
    uses INTEGER NOT NULL DEFAULT 0,
    packed ANY NOT NULL
) STRICT;
CREATE INDEX texts_by_hash ON texts (hash);
INSERT INTO texts (hash, uses, packed) SELECT text_hash(markdown), count(*), pack(markdown)
    FROM (SELECT markdown FROM documents UNION ALL SELECT markdown FROM outbox WHERE markdown IS NOT NULL) GROUP BY 1;

ALTER TABLE documents ADD COLUMN text_id INTEGER;
UPDATE documents SET text_id = (SELECT id FROM texts WHERE hash = text_hash(markdown));
ALTER TABLE documents DROP COLUMN markdown;
ALTER TABLE outbox ADD COLUMN text_id INTEGER;
UPDATE outbox SET text_id = (SELECT id FROM texts WHERE hash = text_hash(markdown));
ALTER TABLE outbox DROP COLUMN markdown;

CREATE TRIGGER document_kept AFTER INSERT ON documents BEGIN
    UPDATE texts SET uses = uses + 1 WHERE id = new.text_id;
END;
CREATE TRIGGER document_dropped AFTER DELETE ON documents BEGIN
    UPDATE texts SET uses = uses - 1 WHERE id = old.text_id;
END;
CREATE TRIGGER mail_kept AFTER INSERT ON outbox BEGIN
    UPDATE texts SET uses = uses + 1 WHERE id = new.text_id;
END;
CREATE TRIGGER mail_dropped AFTER DELETE ON outbox BEGIN
    UPDATE texts SET uses = uses - 1 WHERE id = old.text_id;
END;
CREATE TRIGGER text_unused AFTER UPDATE OF uses ON texts WHEN new.uses = 0 BEGIN
    DELETE FROM texts WHERE id = new.id;
END;

ALTER TABLE journal RENAME COLUMN entry TO plain_entry;
ALTER TABLE journal RENAME COLUMN state TO plain_state;
ALTER TABLE journal ADD COLUMN entry ANY;
ALTER TABLE journal ADD COLUMN state ANY;
UPDATE journal SET entry = pack(plain_entry), state = pack(plain_state);
ALTER TABLE journal DROP COLUMN plain_entry;
ALTER TABLE journal DROP COLUMN plain_state;
CREATE INDEX journal_scored ON journal (game, step) WHERE kind = 'step' AND standings IS NOT NULL AND NOT undone;

-- A picture is drawn whenever it is wanted, since its PNG is many times the size of what it is drawn from.
ALTER TABLE pictures DROP COLUMN png;
ALTER TABLE pictures ADD COLUMN packed ANY;
UPDATE pictures SET packed = pack(picture);
ALTER TABLE pictures DROP COLUMN picture;
