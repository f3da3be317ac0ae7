CREATE TABLE local_setups (project_id TEXT PRIMARY KEY, text TEXT NOT NULL) STRICT;
CREATE TABLE approved_setups (project_id TEXT PRIMARY KEY, digest TEXT NOT NULL) STRICT;
