-- The code of a stranger's pull request that was never trusted stays in the repository when its worktree goes.
CREATE TABLE untrustedForks (
  projectId TEXT NOT NULL REFERENCES projects,
  number INTEGER NOT NULL,
  repository TEXT NOT NULL,
  revision TEXT NOT NULL,
  base TEXT NOT NULL,
  PRIMARY KEY (projectId, number)
) STRICT;
