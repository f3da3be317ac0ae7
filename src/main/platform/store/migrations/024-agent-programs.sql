CREATE TABLE defaultModes (projectId TEXT PRIMARY KEY REFERENCES projects ON DELETE CASCADE, mode TEXT NOT NULL) STRICT;
-- What each agent program last said of itself. `stamp` tells whether its file has changed since.
CREATE TABLE releases (path TEXT PRIMARY KEY, stamp TEXT NOT NULL, askedAt INTEGER NOT NULL, version TEXT NOT NULL, help TEXT NOT NULL) STRICT;
