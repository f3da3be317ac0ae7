CREATE TABLE copy_folders (path TEXT PRIMARY KEY, spare TEXT) STRICT;
