-- From format 1 to format 2.

-- Sending and fetching.


-- Running the daemon.


-- Files.


-- The office.
