-- Each paired browser has views of its own. The app's have no device.
CREATE TABLE viewsByDevice (
  key TEXT NOT NULL,
  value TEXT NOT NULL,
  deviceId TEXT NOT NULL DEFAULT '',
  PRIMARY KEY (key, deviceId)
) STRICT;
INSERT INTO viewsByDevice (key, value) SELECT key, value FROM views;
DROP TABLE views;
ALTER TABLE viewsByDevice RENAME TO views;

CREATE TABLE devices (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL,
  credentialHash TEXT NOT NULL UNIQUE,
  -- Where it was paired, and so the origin whose storage holds its credential.
  origin TEXT NOT NULL,
  pairedAt INTEGER NOT NULL,
  lastSeen INTEGER NOT NULL
) STRICT;
CREATE TABLE pushSubscriptions (
  deviceId TEXT PRIMARY KEY REFERENCES devices ON DELETE CASCADE,
  endpoint TEXT NOT NULL UNIQUE,
  p256dh TEXT NOT NULL,
  auth TEXT NOT NULL
) STRICT;
CREATE TABLE deliveries (
  id TEXT PRIMARY KEY,
  target TEXT NOT NULL,
  title TEXT NOT NULL,
  state TEXT NOT NULL,
  reason TEXT,
  tries INTEGER NOT NULL,
  at INTEGER NOT NULL
) STRICT;

-- These have one row at most.
CREATE TABLE serving (
  isOn INTEGER NOT NULL,
  port INTEGER NOT NULL,
  listen TEXT NOT NULL,
  publicUrl TEXT,
  allowHttp INTEGER NOT NULL
) STRICT;
CREATE TABLE webhook (url TEXT NOT NULL, format TEXT NOT NULL) STRICT;
CREATE TABLE pushKeys (publicKey TEXT NOT NULL, privateKey TEXT NOT NULL) STRICT;
