-- From format 1 to format 2.

-- Sending and fetching.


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
