-- `writtenValues` outlives its worktree's row, since the files come back from the trash.
CREATE TABLE writtenValues (worktreeId TEXT NOT NULL, digest TEXT NOT NULL, PRIMARY KEY (worktreeId, digest)) STRICT;
CREATE TABLE unwritableFiles (
  worktreeId TEXT NOT NULL REFERENCES worktrees ON DELETE CASCADE,
  file TEXT NOT NULL,
  PRIMARY KEY (worktreeId, file)
) STRICT;
