CREATE TABLE setupProposals (projectId TEXT PRIMARY KEY, worktreeId TEXT NOT NULL, draft TEXT, notes TEXT NOT NULL) STRICT;
