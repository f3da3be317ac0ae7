-- Names and rules only. Values are in the keychain, under each secret's id.
CREATE TABLE secrets (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL,
  projectId TEXT,
  api TEXT,
  updatedAt INTEGER NOT NULL
) STRICT;
CREATE TABLE secret_grants (
  id TEXT PRIMARY KEY,
  secretId TEXT NOT NULL REFERENCES secrets ON DELETE CASCADE,
  holderId TEXT NOT NULL,
  holder TEXT NOT NULL,
  always INTEGER NOT NULL,
  expiresAt INTEGER NOT NULL,
  UNIQUE (secretId, holderId)
) STRICT;
CREATE TABLE secret_commands (
  grantId TEXT NOT NULL REFERENCES secret_grants ON DELETE CASCADE,
  digest TEXT NOT NULL,
  PRIMARY KEY (grantId, digest)
) STRICT;
CREATE TABLE secret_terminals (terminalId TEXT NOT NULL, grantId TEXT NOT NULL) STRICT;
CREATE TABLE secret_placeholders (
  token TEXT PRIMARY KEY,
  secretId TEXT NOT NULL REFERENCES secrets ON DELETE CASCADE,
  worktreeId TEXT NOT NULL,
  who TEXT NOT NULL,
  port INTEGER NOT NULL
) STRICT;
CREATE TABLE secret_log (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  at INTEGER NOT NULL,
  who TEXT NOT NULL,
  worktree TEXT NOT NULL,
  names TEXT NOT NULL,
  purpose TEXT NOT NULL,
  outcome TEXT NOT NULL,
  processTag TEXT
) STRICT;
CREATE TABLE imported_keys (
  secretId TEXT NOT NULL REFERENCES secrets ON DELETE CASCADE,
  file TEXT NOT NULL,
  PRIMARY KEY (secretId, file)
) STRICT;
CREATE TABLE mentioned_key_files (projectId TEXT NOT NULL, file TEXT NOT NULL, PRIMARY KEY (projectId, file)) STRICT;
