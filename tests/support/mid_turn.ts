// Brings a recorded store of sessions in mid-turn back to life, in a new folder and at the present time.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import type { Sandbox } from "./sandbox.ts";

/** The file `recording.json`, which lies beside the store and its spool. */
export interface Recording {
  /** The sandbox that it was made in. */
  dir: string;
  /** The files and the commit of the repo that each session has to itself, in a folder named after it. */
  files: Record<string, string>;
  head: string;
  sessions: string[];
  /** What the agents wrote, by its path from the home folder. */
  writes: { at: number; path: string; content: string }[];
  /** The command that the guard stopped, the session that tried it, and the code that it was given. */
  stopped: { session: string; command: string; code: string };
}

/** Milliseconds since 1970, and not part of a longer word or number. */
const TIME = /(?<![\w.])0{0,2}1\d{12}(?!\w)/g;
/** A time this far past the last write is a deadline, not something that happened. */
const DEADLINE_MS = 60_000;
/** A file's time may lag the clock by a tick of the kernel. */
export const TICK_MS = 12;

export function pause(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

/** Makes the same commit every time, and returns its id. */
export function makeRepos(box: Sandbox, files: Recording["files"], sessions: string[]): string {
  const date = "2026-01-01T00:00:00Z";
  Object.assign(box.env, { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date });
  box.initRepo(files);
  for (const id of sessions) fs.cpSync(box.project, join(box.home, id), { recursive: true });
  return box.git("rev-parse", "HEAD").trim();
}

export function restoreMidTurn(box: Sandbox, fixture: string): Recording {
  const recording: Recording = JSON.parse(fs.readFileSync(join(fixture, "recording.json"), "utf8"));
  assert.equal(makeRepos(box, recording.files, recording.sessions), recording.head);
  fs.cpSync(join(fixture, "state"), box.state, { recursive: true });

  const recorded = new Set<number>();
  editState(box.state, (text) => {
    for (const [time] of text.matchAll(TIME)) recorded.add(Number(time));
    return text;
  });
  const present = replayClock(box, recording, recorded);
  const { session, command } = recording.stopped;
  // The guard knows a stopped action by this digest, and the folder is part of it.
  const digestIn = (dir: string) =>
    createHash("sha256").update(JSON.stringify([join(dir, "home", session), command])).digest("base64url");
  editState(
    box.state,
    (text) =>
      text.replace(TIME, (time) => String(present.get(Number(time))).padStart(time.length, "0"))
        .replaceAll(recording.dir, box.dir).replaceAll(digestIn(recording.dir), digestIn(box.dir)),
  );
  return recording;
}

/** Gives each recorded time a new one, and makes the writes between them, because a file's ctime cannot be set. */
function replayClock(box: Sandbox, { writes }: Recording, recorded: Set<number>): Map<number, number> {
  const present = new Map<number, number>();
  for (const time of [...new Set([...recorded, ...writes.map(({ at }) => at)])].sort((a, b) => a - b)) {
    for (const { path, content } of writes.filter(({ at }) => at === time)) {
      pause(TICK_MS);
      box.write(join(box.home, path), content);
    }
    pause(1);
    const ahead = time - writes.at(-1)!.at;
    present.set(time, Date.now() + (ahead > DEADLINE_MS ? ahead : 0));
  }
  return present;
}

/** Edits every value of the recorded store, and the spool. The log is signed, so it stays as it is. */
function editState(state: string, edit: (text: string) => string): void {
  const db = new DatabaseSync(join(state, "handback.db"));
  db.exec("PRAGMA synchronous = OFF; BEGIN");
  const tables = db.prepare("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'log*'").all();
  for (const { name } of tables.filter(({ name }) => name !== "sqlite_sequence")) {
    const rows = db.prepare(`SELECT * FROM ${name}`).all();
    db.exec(`DELETE FROM ${name}`);
    for (const row of rows) {
      const values = Object.values(row).map((value) =>
        typeof value === "string" ? edit(value) : typeof value === "number" ? Number(edit(String(value))) : value
      );
      db.prepare(`INSERT INTO ${name} VALUES (${values.map(() => "?").join()})`).run(...values);
    }
  }
  db.exec("COMMIT");
  db.close();

  const spool = join(state, "spool");
  for (const name of fs.readdirSync(spool)) {
    const text = fs.readFileSync(join(spool, name), "utf8");
    fs.rmSync(join(spool, name));
    fs.writeFileSync(join(spool, edit(name)), edit(text));
  }
}
