-- The subject names the files and the commands. A run in a scratch checkout has no worktree.
CREATE TABLE checkRuns (
  id TEXT PRIMARY KEY,
  projectId TEXT NOT NULL,
  worktreeId TEXT REFERENCES worktrees ON DELETE CASCADE,
  subject TEXT NOT NULL,
  record TEXT NOT NULL,
  logs TEXT NOT NULL
) STRICT;
CREATE INDEX checkRunsOfWorktree ON checkRuns (worktreeId);
CREATE TABLE evidence (
  worktreeId TEXT PRIMARY KEY REFERENCES worktrees ON DELETE CASCADE,
  record TEXT NOT NULL
) STRICT;
CREATE TABLE secondOpinions (
  worktreeId TEXT PRIMARY KEY REFERENCES worktrees ON DELETE CASCADE,
  record TEXT NOT NULL
) STRICT;
CREATE TABLE automation (
  projectId TEXT PRIMARY KEY,
  record TEXT NOT NULL
) STRICT;
