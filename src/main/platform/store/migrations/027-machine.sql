CREATE TABLE machines (
  name TEXT PRIMARY KEY,
  destination TEXT NOT NULL,
  sshConfig TEXT,
  forwardAgent INTEGER NOT NULL,
  identity TEXT NOT NULL,
  system TEXT NOT NULL,
  home TEXT NOT NULL,
  -- As they last were, for the rail while the machine is out of reach.
  projects TEXT,
  heardAt INTEGER NOT NULL
) STRICT;
-- On another machine: what no window has shown.
CREATE TABLE missedNotices (
  id TEXT PRIMARY KEY,
  worktreeId TEXT NOT NULL,
  title TEXT NOT NULL,
  body TEXT NOT NULL,
  failed INTEGER NOT NULL,
  at INTEGER NOT NULL
) STRICT;
