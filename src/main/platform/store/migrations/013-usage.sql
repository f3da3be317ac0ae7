CREATE TABLE usageSources (
  agentId TEXT PRIMARY KEY,
  worktreeId TEXT NOT NULL,
  projectId TEXT NOT NULL,
  agent TEXT NOT NULL,
  worktree TEXT NOT NULL,
  project TEXT NOT NULL
) STRICT;
CREATE TABLE usage (
  id TEXT PRIMARY KEY,
  agentId TEXT NOT NULL REFERENCES usageSources,
  model TEXT NOT NULL,
  input INTEGER NOT NULL,
  output INTEGER NOT NULL,
  cacheRead INTEGER NOT NULL,
  cacheWrite INTEGER NOT NULL,
  cost REAL
) STRICT;
CREATE INDEX usageByAgent ON usage (agentId, model);
