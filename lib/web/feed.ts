// The board of all machines, for long polls. Nothing is read while no page is open.
import { setTimeout as sleep } from "node:timers/promises";
import type { App } from "../app/app.ts";
import { board, type BoardRow, merged } from "../app/board.ts";
import { revisionOf } from "../app/open_store.ts";
import { callThrough } from "../app/remote/call.ts";
import { type Route, said } from "../app/remote/route.ts";
import { messageOf } from "../base/errors.ts";
import { oneLine } from "../base/printable.ts";
import { sha256 } from "../base/sha256.ts";

const LOOK_MS = 150;
/** Shorter than the patience of common proxies. */
const HOLD_MS = 20_000;
const READ_MS = 8000;
const FIRST_READ_MS = 2000;
/** A process that dies changes no file. */
const LIVENESS_MS = 10_000;
const OTHER_MACHINE_MS = 2000;

export interface Snapshot {
  /** It differs when anything else here does. */
  revision: string;
  rows: BoardRow[];
  /** A sentence for each machine whose agents are not known. */
  missing: string[];
  /** Null is this one. */
  machines: (string | null)[];
}

interface Source {
  route: Route;
  rows: BoardRow[];
  missing: string[];
  stamp?: string;
  readAt: number;
  reading?: Promise<void>;
}

/** Gives the board once its revision is not `after`, or undefined if that takes too long. */
export type Feed = (after: string | undefined, signal: AbortSignal) => Promise<Snapshot | undefined>;

/** The first route is this machine's. */
export function openFeed(app: App, routes: readonly Route[]): Feed {
  const sources = routes.map((route): Source => ({ route, ...unknown(route), readAt: -Infinity }));
  let snapshot: Snapshot | undefined;

  function refresh(source: Source): void {
    const { route, route: { machine } } = source;
    const [age, stamp] = [Date.now() - source.readAt, machine ? undefined : revisionOf(app).stamp];
    const isFresh = stamp === source.stamp && Math.abs(age) < (machine ? OTHER_MACHINE_MS : LIVENESS_MS);
    if (source.reading || isFresh) return;
    const learn = (news: Partial<Source>): void => {
      Object.assign(source, news);
      snapshot = undefined;
    };
    // Old rows would say "working" of an agent that nobody has seen.
    if (age > LIVENESS_MS + READ_MS) learn(unknown(route));
    source.reading = callThrough(route, board, {}, READ_MS).then(
      (rows) => ({ rows: rows.map((row) => ({ ...row, machine })), missing: [] }),
      (error) => ({ rows: [], missing: [oneLine(messageOf(error), 400)] }),
    ).then((found) => learn({ ...found, stamp, readAt: Date.now(), reading: undefined }));
  }

  return async (after, signal) => {
    for (const deadline = performance.now() + HOLD_MS; performance.now() < deadline && !signal.aborted;) {
      sources.forEach(refresh);
      const { reading } = sources[0]!;
      if (reading) await Promise.race([reading, sleep(FIRST_READ_MS)]);
      const latest = snapshot ??= snapshotOf(sources);
      if (latest.revision !== after) return latest;
      await sleep(LOOK_MS);
    }
    return undefined;
  };
}

function unknown(route: Route): Pick<Source, "rows" | "missing"> {
  return { rows: [], missing: [said(route, "no answer yet.")] };
}

function snapshotOf(sources: readonly Source[]): Snapshot {
  const content = {
    rows: merged(sources[0]!.rows, sources.slice(1).flatMap(({ rows }) => rows)),
    missing: sources.flatMap(({ missing }) => missing),
    machines: sources.map(({ route }) => route.machine),
  };
  return { revision: sha256(JSON.stringify(content)).slice(0, 16), ...content };
}
