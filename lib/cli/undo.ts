// Undo and redo, for the commands and the live board.
import { loadAdapters } from "../../adapters/hosts.ts";
import type { Env } from "../base/paths.ts";
import { oneLine } from "../base/printable.ts";
import { displayPath } from "../base/within.ts";
import { count, someOf } from "../base/wording.ts";
import { loadConfig } from "../config/load.ts";
import { afterUndo } from "../features/attention/record.ts";
import { rowOf } from "../features/attention/rows.ts";
import { updateSession } from "../hook/read_store.ts";
import { rescan } from "../hook/rescan.ts";
import type { Session } from "../model/session.ts";
import type { Commit } from "../model/workspace.ts";
import { changesOfTurn } from "../store/files.ts";
import { sessionWithKey } from "../store/sessions.ts";
import { appendLog } from "../store/log/append.ts";
import type { Store } from "../store/store.ts";
import { lastUndo, saveUndo, standingUndos, type UndoRecord } from "../store/undos.ts";
import { MEGABYTE } from "../workspace/checkpoint.ts";
import { withNews } from "../workspace/news.ts";
import { carryOut, clearLeftovers, saveFirst } from "../workspace/undo/apply.ts";
import { type Plan, type Planner, planStretches, planUndo, type Skipped } from "../workspace/undo/plan.ts";
import { refuseInsideAgent } from "./only_for_users.ts";
import type { Selection } from "./selection.ts";
import { isAllUndone } from "./undone.ts";

/** A file is dated up to a tick before it is made. */
const TICK_MS = 10;

export interface Proposal extends Plan, Omit<Selection, "changes"> {
  session: Session;
  scans?: UndoRecord["scans"];
  /** The undo that a redo takes back. */
  redoes?: UndoRecord;
}

/** This is the JSON of `undo` and `redo`. */
export interface Result {
  restored: string[];
  skipped: Skipped[];
  /** Those of the turn. They stay, since HEAD never moves. */
  commits: Commit[];
}

export async function proposeUndo(
  store: Store,
  session: Session,
  { changes, ...rest }: Selection,
  env: Env = process.env,
): Promise<Proposal> {
  const found = changes.map(({ scan }) => scan).sort((a, b) => a - b);
  const scans = { first: found[0] ?? 0, last: found.at(-1) ?? 0 };
  return { ...rest, session, scans, ...planUndo(changes, await plannerFor(store, session, env)) };
}

export async function proposeRedo(store: Store, session: Session): Promise<Proposal> {
  const redoes = lastUndo(store, session.key);
  if (!redoes) throw new Error("Nothing has been undone in this session, so there is nothing to redo.");
  const plan = planStretches(
    [...Map.groupBy(redoes.files, ({ path }) => path).values()],
    await plannerFor(store, session, process.env),
  );
  return { what: `the undo of ${redoes.what}`, since: redoes.at, commits: [], session, redoes, ...plan };
}

/** The agent could overwrite what is restored, or build on files that change under it. */
export async function refuseWhileWorking(session: Session): Promise<void> {
  const { state } = rowOf(session, await loadAdapters(), process.env, Date.now());
  if (state !== "working" && state !== "needs-input") return;
  const name = oneLine(`${session.host} ${session.id}`);
  throw new Error(`${name} is still working, so nothing was changed. Let it stop, or interrupt it, and try again.`);
}

export async function carryOutProposal(store: Store, proposal: Proposal): Promise<Result> {
  const { session: { key, host, id, root }, what, since, scans, redoes } = proposal;
  const verb = redoes ? "redo" : "undo";
  refuseInsideAgent(store, verb);
  await refuseWhileWorking(sessionWithKey(store, key)!);
  const now = Date.now();
  const last = lastUndo(store, key);
  // An undo that was killed goes on under the same record, so that one redo takes all of it back.
  const begun = last?.state === "begun" ? last : undefined;
  clearLeftovers((redoes ?? begun)?.files ?? []);
  const { safe, skipped: unsaved } = saveFirst(store, proposal.restores, now);
  const paths = new Set(safe.values().map(({ path }) => path));
  const earlier = begun?.files.filter(({ path }) => !paths.has(path)) ?? [];
  const record: UndoRecord = redoes ??
    { what, at: now, scans, state: "begun", ...begun, files: [...earlier, ...safe.values()] };
  if (record.files.length > 0) record.key = saveUndo(store, key, record);

  const { restored, skipped: failed } = carryOut([...safe.keys()], since - TICK_MS);
  const result = resultOf({ ...proposal, skipped: [...proposal.skipped, ...unsaved, ...failed] }, restored);
  if (record.files.length === 0) return result;
  const state = redoes
    ? (unsaved.length + failed.length > 0 ? redoes.state : "redone")
    : failed.length + unsaved.length > 0
    ? "begun"
    : "done";
  const written = new Set([...restored, ...earlier.map(({ path }) => path)]);
  const names = someOf([...written].map((path) => oneLine(displayPath(path, root), 80)), 20);
  const session = updateSession(store, key, (latest) => {
    saveUndo(store, key, { ...record, state });
    if (written.size === 0) return latest;
    const summary = `Took back ${what}: ${count(written.size, "file")}`;
    appendLog(store, store.dir, [{ at: now, host, session: id, cwd: root, kind: verb, summary, detail: { what } }]);
    const news = redoes
      ? `The user took back ${what}, so your changes are in place again: ${names}.`
      : `The user undid your changes (${what}) in: ${names}. Read these files again, and do not redo the changes unasked.`;
    const undone = isAllUndone(changesOfTurn(store, key, latest.turn.number), standingUndos(store, key));
    return { ...latest, workspace: withNews(latest.workspace, news), attention: afterUndo(latest, written, undone) };
  });
  await rescan(store, session, written);
  return result;
}

/** With no `restored`, what carrying it out would give. */
export function resultOf(proposal: Proposal, restored: string[] = proposal.restores.map(({ path }) => path)): Result {
  const nameOf = (path: string): string => displayPath(path, proposal.session.root);
  return {
    restored: restored.map(nameOf).sort(),
    skipped: proposal.skipped.map(({ path, why }) => ({ path: nameOf(path), why })),
    commits: proposal.commits.map(({ id, subject }) => ({ id, subject })),
  };
}

/** Lines that are safe to print. */
export function describeProposal(proposal: Proposal): string[] {
  const { session: { host, id, root }, what, restores } = proposal;
  const lines = restores.toSorted((a, b) => a.path < b.path ? -1 : 1).map(({ path, present, target }) => {
    const verb = target.kind === "absent" ? "delete" : present.kind === "absent" ? "bring back" : "restore";
    return `  ${verb.padEnd(11)}${oneLine(displayPath(path, root), 300)}`;
  });
  return [
    oneLine(`To take back ${what} of ${host} ${id}, in ${root}:`, 600),
    ...lines,
    ...describeRest(resultOf(proposal)),
  ];
}

export function describeRest({ skipped, commits }: Result): string[] {
  return [
    ...skipped.map(({ path, why }) => `  ${"leave".padEnd(11)}${oneLine(`${path}: ${why}`, 600)}`),
    ...commits.map(({ id, subject }) => `  The commit ${id.slice(0, 7)} (${subject}) stays: undo changes only files.`),
  ];
}

export function describeResult({ restored, skipped }: Result, { redoes }: Proposal): string {
  const left = skipped.length > 0 ? `, and left ${skipped.length}` : "";
  if (restored.length === 0) {
    return `Nothing was changed${skipped.length > 0 ? "" : ": there is nothing left to take back"}.`;
  }
  return `Restored ${count(restored.length, "file")}${left}.${redoes ? "" : " `handback redo` takes this back."}`;
}

async function plannerFor({ dir }: Store, { root }: Session, env: Env): Promise<Planner> {
  const { checkpoints } = (await loadConfig(root, env)).config;
  return { stateDir: dir, env, maxFileBytes: checkpoints.maxFileMB * MEGABYTE };
}
