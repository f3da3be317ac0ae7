CREATE TABLE planVersions (
  threadId TEXT NOT NULL REFERENCES threads ON DELETE CASCADE,
  version INTEGER NOT NULL,
  plan TEXT NOT NULL,
  author TEXT,
  writtenAt INTEGER,
  PRIMARY KEY (threadId, version)
) STRICT;
INSERT INTO planVersions SELECT id, 1, plan, NULL, NULL FROM threads WHERE plan <> '';

CREATE TABLE toldAttachments (
  agentId TEXT NOT NULL REFERENCES agents ON DELETE CASCADE,
  attachment TEXT NOT NULL,
  PRIMARY KEY (agentId, attachment)
) STRICT;
-- Nothing says what these agents were told, so it may have been any attachment up to now.
CREATE TABLE unrecordedAgents (
  agentId TEXT PRIMARY KEY REFERENCES agents ON DELETE CASCADE,
  until INTEGER NOT NULL
) STRICT;
INSERT INTO unrecordedAgents SELECT id, (unixepoch() + 1) * 1000 FROM agents;
