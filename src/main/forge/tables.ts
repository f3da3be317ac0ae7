export const forgeTables = `
  CREATE TABLE forgeAccounts (url TEXT PRIMARY KEY, kind TEXT NOT NULL, login TEXT NOT NULL) STRICT;
  CREATE TABLE pullRequests (
    worktreeId TEXT PRIMARY KEY REFERENCES worktrees ON DELETE CASCADE,
    branch TEXT NOT NULL,
    record TEXT NOT NULL
  ) STRICT;
`
