-- What a worktree's branch was built on, for when its base no longer leads there.
CREATE TABLE footings (
  worktreeId TEXT PRIMARY KEY REFERENCES worktrees ON DELETE CASCADE,
  record TEXT NOT NULL
) STRICT;
