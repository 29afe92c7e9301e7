-- Format 1. Times are Unix seconds.

CREATE TABLE installation (
    created INTEGER NOT NULL, -- mail that arrived before this is left alone
    rhythm INTEGER NOT NULL,  -- the seconds between the last two runs from cron; 0 under a daemon
    forum TEXT                -- the address of the forum that the forum_ tables are about
) STRICT;
INSERT INTO installation VALUES (unixepoch(), 0, NULL);

-- Games that play by the same rules and settings share a row.
CREATE TABLE rulebooks (
    hash TEXT PRIMARY KEY,
    rulebook TEXT NOT NULL
) STRICT;

CREATE TABLE games (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    revision INTEGER NOT NULL,
    wake INTEGER,         -- when the clock must next attend to it
    ended INTEGER,
    record TEXT NOT NULL, -- the office's JSON: players, policy, the open step and its orders
    state TEXT            -- the rules' JSON, once it has started
) STRICT;
CREATE INDEX games_by_wake ON games (wake) WHERE wake IS NOT NULL;

-- Finds a sender's games. It repeats what their records say.
CREATE TABLE members (
    address TEXT NOT NULL,
    game INTEGER NOT NULL REFERENCES games,
    PRIMARY KEY (address, game)
) STRICT, WITHOUT ROWID;
CREATE INDEX members_by_game ON members (game);

CREATE TABLE journal (
    id INTEGER PRIMARY KEY,
    game INTEGER NOT NULL REFERENCES games,
    step INTEGER NOT NULL,
    kind TEXT NOT NULL,
    at INTEGER NOT NULL,
    undone INTEGER NOT NULL,
    standings TEXT,
    entry TEXT NOT NULL,
    state TEXT -- what the entry left, if it changed the rules' state
) STRICT;
CREATE INDEX journal_by_step ON journal (game, kind, step);

-- Welcomes, sheets and digests, as Markdown. A digest's seat is ''.
CREATE TABLE documents (
    game INTEGER NOT NULL REFERENCES games,
    seat TEXT NOT NULL COLLATE NOCASE,
    step INTEGER NOT NULL,
    at INTEGER NOT NULL,
    subject TEXT NOT NULL,
    pictures TEXT NOT NULL,
    markdown TEXT NOT NULL,
    PRIMARY KEY (game, seat, step)
) STRICT;

CREATE TABLE pictures (
    id TEXT PRIMARY KEY,
    picture TEXT NOT NULL,
    png BLOB -- drawn when first sent
) STRICT;

CREATE TABLE keys (
    key TEXT PRIMARY KEY,
    game INTEGER NOT NULL REFERENCES games,
    address TEXT NOT NULL,
    seat TEXT,
    step INTEGER NOT NULL,
    sheets INTEGER NOT NULL,
    hold INTEGER,
    issued INTEGER NOT NULL,
    revoked INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX keys_by_holder ON keys (game, address);

-- The last day's replies, for the caps.
CREATE TABLE replies (
    cap TEXT NOT NULL,
    at INTEGER NOT NULL
) STRICT;
CREATE INDEX replies_by_cap ON replies (cap, at);
CREATE INDEX replies_by_age ON replies (at);

CREATE TABLE inbox (
    id INTEGER PRIMARY KEY,
    identity TEXT NOT NULL UNIQUE, -- kept for good, so that a rescan repeats nothing
    received INTEGER NOT NULL,
    junk INTEGER NOT NULL,
    oversize INTEGER NOT NULL DEFAULT 0, -- too large to fetch, so raw is only its head
    post INTEGER NOT NULL DEFAULT 0,     -- it is from a forum, and raw is JSON
    fate TEXT NOT NULL,
    why TEXT NOT NULL DEFAULT '',
    sender TEXT,
    game INTEGER REFERENCES games,
    raw BLOB
) STRICT;
CREATE INDEX inbox_by_fate ON inbox (fate, game);
CREATE INDEX inbox_new ON inbox (received) WHERE fate = 'new';
CREATE INDEX inbox_kept ON inbox (game, received) WHERE raw IS NOT NULL;

-- How far each IMAP folder has been read.
CREATE TABLE cursors (
    folder TEXT PRIMARY KEY,
    validity INTEGER NOT NULL,
    uid INTEGER NOT NULL
) STRICT;

CREATE TABLE outbox (
    id INTEGER PRIMARY KEY,
    recipient TEXT NOT NULL,
    game INTEGER REFERENCES games,
    reports INTEGER, -- the step whose results it gives, so that an undo can withdraw it
    queued INTEGER NOT NULL,
    state TEXT NOT NULL DEFAULT 'queued', -- or sent, failed or withdrawn
    lane TEXT NOT NULL,                   -- reply, report or other: a recipient gets each lane's mail in order
    first INTEGER NOT NULL DEFAULT 0,     -- it is queued, and at the head of its recipient's lane
    attempts INTEGER NOT NULL DEFAULT 0,
    next_try INTEGER NOT NULL DEFAULT 0,
    why TEXT NOT NULL DEFAULT '',
    envelope TEXT NOT NULL,
    pictures TEXT NOT NULL,
    markdown TEXT
) STRICT;
CREATE INDEX outbox_by_state ON outbox (state, game);
CREATE INDEX outbox_by_game ON outbox (game, queued);
CREATE INDEX outbox_lanes ON outbox (recipient, lane) WHERE state = 'queued';
CREATE INDEX outbox_heads ON outbox (lane != 'reply') WHERE first;

-- These keep `first`, so that finding the next mail never walks past those that wait behind another.
CREATE TRIGGER outbox_joined AFTER INSERT ON outbox BEGIN
    UPDATE outbox SET first = 1 WHERE NOT first AND id =
        (SELECT min(id) FROM outbox WHERE state = 'queued' AND recipient = new.recipient AND lane = new.lane);
END;
CREATE TRIGGER outbox_moved AFTER UPDATE OF state ON outbox BEGIN
    UPDATE outbox SET first = 0 WHERE first AND id IN (new.id,
        (SELECT min(id) FROM outbox WHERE state = 'queued' AND recipient = new.recipient AND lane = new.lane
            AND id > new.id));
    UPDATE outbox SET first = 1 WHERE id =
        (SELECT min(id) FROM outbox WHERE state = 'queued' AND recipient = new.recipient AND lane = new.lane);
END;

-- When the last day's mails went, for the sending rates.
CREATE TABLE sends (
    at INTEGER NOT NULL
) STRICT;
CREATE INDEX sends_by_age ON sends (at);

-- How each part of the daemon is faring.
CREATE TABLE health (
    part TEXT PRIMARY KEY,
    worked INTEGER,
    failing INTEGER, -- since when
    why TEXT NOT NULL DEFAULT '',
    told INTEGER NOT NULL DEFAULT 0,
    paused INTEGER   -- until when
) STRICT;

-- The latest time during which players could not play.
CREATE TABLE outage (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    began INTEGER NOT NULL,
    ended INTEGER NOT NULL
) STRICT;

-- The games that the daemon runs on a forum.
CREATE TABLE forum_threads (
    game INTEGER PRIMARY KEY REFERENCES games,
    site TEXT NOT NULL,
    number INTEGER NOT NULL,
    linked INTEGER NOT NULL, -- posts from before this are left alone
    read INTEGER NOT NULL,   -- all that was posted by then is in the inbox
    failing INTEGER,         -- since when it cannot be read
    outage_began INTEGER,    -- the latest long stretch of that
    outage_ended INTEGER
) STRICT;

-- Whom each forum: address stands for. It never passes to another member.
CREATE TABLE forum_members (
    address TEXT PRIMARY KEY,
    id INTEGER NOT NULL,
    name TEXT NOT NULL, -- as last seen
    conversation INTEGER
) STRICT;
CREATE INDEX forum_members_by_id ON forum_members (id);

-- How each post last looked, to tell an edit or a deletion by.
CREATE TABLE forum_posts (
    place TEXT NOT NULL,
    id INTEGER NOT NULL,
    written INTEGER NOT NULL,
    message INTEGER REFERENCES inbox, -- its first version
    sighting TEXT NOT NULL,
    PRIMARY KEY (place, id)
) STRICT;
CREATE INDEX forum_posts_by_age ON forum_posts (written);

-- How far a letter of several posts has gone.
CREATE TABLE forum_progress (
    letter INTEGER PRIMARY KEY REFERENCES outbox ON DELETE CASCADE,
    progress TEXT NOT NULL
) STRICT;
