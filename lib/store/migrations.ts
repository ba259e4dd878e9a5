import { convertFormat1 } from "./convert_format_1.ts";
import type { Queries } from "./queries.ts";

export interface Migration {
  schema: string;
  /** Moves the data into the new schema. */
  convert?(store: Queries): void;
}

const FORMAT_1 = `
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
`;

const FORMAT_2 = `
  ALTER TABLE sessions ADD COLUMN sequence INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE sessions ADD COLUMN updated_at INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE sessions DROP COLUMN revision;
  CREATE INDEX sessions_by_listing ON sessions (listed_until);
  CREATE TABLE marks (name TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID;
  CREATE TABLE turns (
    session INTEGER NOT NULL,
    number INTEGER NOT NULL,
    started_at INTEGER NOT NULL,
    document TEXT NOT NULL,
    PRIMARY KEY (session, number)
  );
  CREATE TABLE writing_calls (
    started INTEGER PRIMARY KEY,
    ended INTEGER,
    session INTEGER NOT NULL,
    id TEXT NOT NULL,
    started_at INTEGER NOT NULL,
    ended_at INTEGER,
    footprint TEXT NOT NULL
  );
  CREATE INDEX writing_calls_by_end ON writing_calls (ended);
  CREATE TABLE snapshots (
    session INTEGER NOT NULL,
    tree TEXT NOT NULL,
    name TEXT NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (session, tree, name)
  ) WITHOUT ROWID;
  CREATE TABLE ignored (
    session INTEGER NOT NULL,
    tree TEXT NOT NULL,
    names TEXT NOT NULL,
    PRIMARY KEY (session, tree)
  );
  CREATE TABLE contents (id TEXT PRIMARY KEY, size INTEGER NOT NULL, used_at INTEGER NOT NULL) WITHOUT ROWID;
  CREATE TABLE undos (key INTEGER PRIMARY KEY, session INTEGER NOT NULL, document TEXT NOT NULL);
  CREATE TABLE own_files (
    session INTEGER NOT NULL,
    path TEXT NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (session, path)
  ) WITHOUT ROWID;
  CREATE TABLE changes (
    key INTEGER PRIMARY KEY,
    session INTEGER NOT NULL,
    turn INTEGER NOT NULL,
    scan INTEGER NOT NULL,
    document TEXT NOT NULL
  );
  CREATE INDEX changes_by_scan ON changes (session, scan);
  CREATE INDEX changes_by_turn ON changes (session, turn);
  CREATE TABLE runs (key INTEGER PRIMARY KEY, session INTEGER NOT NULL, turn INTEGER NOT NULL, document TEXT NOT NULL);
  CREATE INDEX runs_by_turn ON runs (session, turn);
  ALTER TABLE holds RENAME TO uncommitted_edits;
  CREATE INDEX uncommitted_edits_by_session ON uncommitted_edits (session);
`;

const FORMAT_3 = `
  ALTER TABLE runs ADD COLUMN files TEXT;
  CREATE TABLE settled_items (
    session INTEGER NOT NULL,
    id TEXT NOT NULL,
    at INTEGER NOT NULL,
    document TEXT NOT NULL,
    PRIMARY KEY (session, id)
  );
  UPDATE changes SET document = json_set(document, '$.ground', CASE
    WHEN document ->> '$.owner' != 'own' OR document ->> '$.mixed' THEN 'unclear'
    WHEN document ->> '$.byEditTool' THEN 'named'
    ELSE 'inferred'
  END) WHERE document ->> '$.call' IS NOT NULL OR document ->> '$.owner' = 'own';
  UPDATE sessions SET document = json_remove(json_set(document, '$.queue', json((
    SELECT json_group_array(json_object('kind', kind, 'text', value)) FROM (
      SELECT 'context' AS kind, value FROM json_each(document, '$.pendingContext')
      UNION ALL SELECT 'news', value FROM json_each(document, '$.workspace.news')
      UNION ALL SELECT 'reminder', value FROM json_each(document, '$.reminder')
    )
  ))), '$.pendingContext', '$.workspace.news', '$.reminder');
`;

/** Step N takes a store from `user_version` N to N + 1. A released step is never edited: add another. */
export const migrations: readonly Migration[] = [{ schema: FORMAT_1 }, { schema: FORMAT_2, convert: convertFormat1 }, {
  schema: FORMAT_3,
}];
