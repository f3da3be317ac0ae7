-- For an agent that keeps no transcript which Spinney can read: what it was sent, and how its turns ended.
CREATE TABLE exchanges (
  agentId TEXT NOT NULL REFERENCES agents ON DELETE CASCADE,
  "by" TEXT NOT NULL,
  text TEXT NOT NULL
) STRICT;
CREATE INDEX exchangesOfAgent ON exchanges (agentId);
