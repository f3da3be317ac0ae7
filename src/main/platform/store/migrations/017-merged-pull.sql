-- It outlives the worktree, since the branch may too.
CREATE TABLE mergedPulls (
  projectId TEXT NOT NULL,
  number INTEGER NOT NULL,
  head TEXT NOT NULL,
  mergeCommit TEXT NOT NULL,
  PRIMARY KEY (projectId, number)
) STRICT;
