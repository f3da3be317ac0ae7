-- Worktrees with the same folder are one bundle. They land in the order of their positions.
CREATE TABLE members (
  worktreeId TEXT PRIMARY KEY REFERENCES worktrees ON DELETE CASCADE,
  folder TEXT NOT NULL,
  name TEXT NOT NULL,
  position INTEGER NOT NULL,
  readOnly INTEGER NOT NULL,
  -- Where it was before it joined. A link stays there, for what has that path written into it.
  formerPath TEXT,
  UNIQUE (folder, name)
) STRICT;
CREATE TABLE repositorySets (name TEXT PRIMARY KEY, record TEXT NOT NULL) STRICT;
