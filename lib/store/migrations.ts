/** Step N takes a store from `user_version` N to N + 1. A released step is never edited: add another. */
export const migrations: readonly string[] = [
  `
  CREATE TABLE sessions (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    host TEXT NOT NULL,
    id TEXT NOT NULL,
    revision INTEGER NOT NULL,
    listed_until INTEGER NOT NULL,
    document TEXT NOT NULL,
    UNIQUE (host, id)
  );
  CREATE TABLE answers (
    key INTEGER PRIMARY KEY,
    session INTEGER NOT NULL,
    turn INTEGER NOT NULL,
    at INTEGER NOT NULL,
    text TEXT NOT NULL
  );
  CREATE INDEX answers_by_turn ON answers (session, turn);
  CREATE TABLE calls (
    session INTEGER NOT NULL,
    id TEXT NOT NULL,
    kind TEXT NOT NULL,
    started_at INTEGER NOT NULL,
    ended_at INTEGER,
    targets TEXT NOT NULL,
    PRIMARY KEY (session, started_at, id)
  ) WITHOUT ROWID;
  CREATE INDEX calls_by_end ON calls (ended_at);
  CREATE TABLE evidence (session INTEGER PRIMARY KEY, document TEXT NOT NULL);
  CREATE TABLE holds (path TEXT NOT NULL, session INTEGER NOT NULL, PRIMARY KEY (path, session)) WITHOUT ROWID;
  CREATE TABLE chores (name TEXT PRIMARY KEY, at INTEGER NOT NULL) WITHOUT ROWID;
  CREATE TABLE log (key INTEGER PRIMARY KEY, line TEXT NOT NULL);
  CREATE TABLE log_marks (kind TEXT PRIMARY KEY, line TEXT NOT NULL) WITHOUT ROWID;
  `,
];
