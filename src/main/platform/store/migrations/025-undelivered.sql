-- Kept until the user has seen it. The agent that it was for may be gone.
CREATE TABLE undelivered (
  id TEXT PRIMARY KEY,
  worktreeId TEXT NOT NULL REFERENCES worktrees ON DELETE CASCADE,
  text TEXT NOT NULL,
  why TEXT NOT NULL
) STRICT;
