CREATE TABLE worktrees (
  id TEXT PRIMARY KEY,
  projectId TEXT NOT NULL REFERENCES projects,
  path TEXT NOT NULL,
  branch TEXT,
  base TEXT NOT NULL,
  title TEXT NOT NULL,
  task TEXT NOT NULL,
  managed INTEGER NOT NULL,
  pinned INTEGER NOT NULL,
  preparation TEXT NOT NULL,
  createdAt INTEGER NOT NULL,
  source TEXT,
  UNIQUE (projectId, path)
) STRICT;
