CREATE TABLE viewedFiles (
  worktreeId TEXT NOT NULL REFERENCES worktrees ON DELETE CASCADE,
  scope TEXT NOT NULL,
  path TEXT NOT NULL,
  version TEXT NOT NULL,
  PRIMARY KEY (worktreeId, scope, path)
) STRICT;
CREATE TABLE lineComments (
  id TEXT PRIMARY KEY,
  worktreeId TEXT NOT NULL REFERENCES worktrees ON DELETE CASCADE,
  comment TEXT NOT NULL
) STRICT;
CREATE TABLE snapshots (
  worktreeId TEXT NOT NULL REFERENCES worktrees ON DELETE CASCADE,
  name TEXT NOT NULL,
  trees TEXT NOT NULL,
  details TEXT NOT NULL,
  PRIMARY KEY (worktreeId, name)
) STRICT;
