CREATE TABLE databaseCopies (
  name TEXT PRIMARY KEY,
  worktreeId TEXT NOT NULL,
  projectId TEXT NOT NULL,
  origin TEXT NOT NULL,
  state TEXT NOT NULL,
  dropAt INTEGER
) STRICT;
