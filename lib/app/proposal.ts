// Plans an undo or a redo, and carries it out.
import { loadAdapters } from "../../adapters/hosts.ts";
import { oneLine } from "../base/printable.ts";
import { displayPath } from "../base/within.ts";
import { count, someOf } from "../base/wording.ts";
import { loadConfig } from "../config/load.ts";
import { afterUndo } from "../features/attention/record.ts";
import { rowOf } from "../features/attention/rows.ts";
import { branchOf } from "../git/branch.ts";
import { sessionWithKey, updateSession } from "../store/sessions.ts";
import { localFiles } from "../engine/local_files.ts";
import { rescan } from "../engine/rescan.ts";
import type { Session } from "../model/session.ts";
import { changesOfTurn } from "../store/files.ts";
import { newKeptFolder } from "../store/kept.ts";
import { appendLog } from "../store/log/append.ts";
import { lastUndo, saveUndo, standingUndos, type UndoRecord } from "../store/undos.ts";
import { MEGABYTE } from "../workspace/checkpoint.ts";
import { withMessages } from "../turn/queue.ts";
import { carryOut, clearLeftovers, saveFirst } from "../workspace/undo/apply.ts";
import {
  digestOf,
  type Plan,
  type Planner,
  planRedo,
  planUndo,
  type Restore,
  type Skipped,
} from "../workspace/undo/plan.ts";
import type { Context } from "./app.ts";
import { AppError } from "./errors.ts";
import { earlierStandingTurn, type Selection } from "./selection.ts";
import type { UndoResult } from "./undo_schemas.ts";
import { isAllUndone } from "./undone.ts";

/** A file is dated up to a tick before it is made. */
const TICK_MS = 10;

export interface Proposal extends Plan, Omit<Selection, "changes"> {
  session: Session;
  scans?: UndoRecord["scans"];
  /** The undo that a redo takes back. */
  redoes?: UndoRecord;
  /** When nothing is left to write: an earlier turn that can still be taken back. */
  earlier?: number;
}

export async function proposeUndo(
  context: Context,
  session: Session,
  { changes, ...rest }: Selection,
): Promise<Proposal> {
  const found = changes.map(({ scan }) => scan).sort((a, b) => a - b);
  const scans = { first: found[0] ?? 0, last: found.at(-1) ?? 0 };
  const { turn, chosen, branches } = rest;
  refuseOnOtherBranch(branches);
  const plan = planUndo(changes, await plannerFor(context, session), chosen);
  const { blindSpot } = session.workspace;
  if (blindSpot && blindSpot.turn === turn && !chosen) plan.skipped.push({ path: session.root, why: blindSpot.why });
  const earlier = turn && !chosen && plan.restores.length === 0
    ? earlierStandingTurn(context.store, session, turn)
    : undefined;
  return { ...rest, session, scans, earlier, ...plan };
}

export async function proposeRedo(context: Context, session: Session): Promise<Proposal> {
  const redoes = lastUndo(context.store, session.key);
  if (!redoes) throw new AppError("not-found", "Nothing has been undone in this session, so there is nothing to redo.");
  const { what, at, files, branches } = redoes;
  refuseOnOtherBranch(branches);
  const plan = planRedo(files, await plannerFor(context, session));
  return { what: `the undo of ${what}`, since: at, commits: [], branches, session, redoes, ...plan };
}

function refuseOnOtherBranch(branches: UndoRecord["branches"] = []): void {
  for (const [tree, branch] of branches) {
    const present = branchOf(tree) ?? branch;
    if (present === branch) continue;
    throw new AppError(
      "changed",
      oneLine(
        `Nothing was changed: that work was done on ${branch}, and ${tree} is now on ${present}, whose files it would alter. ` +
          `Switch back to ${branch}, and try again.`,
        900,
      ),
    );
  }
}

/** The agent could overwrite what is restored, or build on files that change under it. */
export async function refuseWhileWorking({ env, clock }: Context, session: Session): Promise<void> {
  const { state } = rowOf(session, await loadAdapters(), env, clock());
  if (state !== "working" && state !== "needs-input") return;
  const name = oneLine(`${session.host} ${session.id}`);
  throw new AppError(
    "still-working",
    `${name} is still working, so nothing was changed. Let it stop, or interrupt it, and try again.`,
  );
}

/** `agreed` is the digest of the plan that the user saw, where that was made at another time. */
export async function carryOutProposal(context: Context, proposal: Proposal, agreed?: string): Promise<UndoResult> {
  const { store, env, clock } = context;
  const { session: { key, host, id, root }, what, since, scans, redoes, branches } = proposal;
  const verb = redoes ? "redo" : "undo";
  await refuseWhileWorking(context, sessionWithKey(store, key)!);
  refuseOnOtherBranch(branches);
  if (agreed !== undefined && agreed !== digestOf(proposal)) {
    throw new AppError(
      "changed",
      "Nothing was changed: the plan is no longer the one that was previewed. Preview it again.",
    );
  }
  const now = clock();
  const last = lastUndo(store, key);
  // An undo that was killed goes on under the same record, so that one redo takes all of it back.
  const begun = last?.state === "begun" ? last : undefined;
  clearLeftovers((redoes ?? begun)?.files ?? []);
  const folder = (redoes ? undefined : begun?.kept) ?? newKeptFolder(store.dir, verb, now);
  const { safe, skipped: unsaved } = saveFirst(store, proposal.restores, { folder, root }, now);
  const paths = new Set(safe.values().map(({ path }) => path));
  const earlier = begun?.files.filter(({ path }) => !paths.has(path)) ?? [];
  const left = new Set(proposal.skipped.map(({ path }) => path));
  const files = [...earlier, ...safe.values().map((file) => ({ ...file, partly: left.has(file.path) || undefined }))];
  const kept = files.some((file) => file.kept) ? folder : undefined;
  const record: UndoRecord = redoes ?? { what, at: now, scans, branches, state: "begun", ...begun, files, kept };
  if (record.files.length > 0) record.key = saveUndo(store, key, record);

  const { restored, skipped: failed } = carryOut([...safe.keys()], since - TICK_MS);
  const result = resultOf(proposal, { restored, failed: [...unsaved, ...failed], kept });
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
    const undone = latest.workspace.blindSpot?.turn !== latest.turn.number &&
      isAllUndone(changesOfTurn(store, key, latest.turn.number), standingUndos(store, key));
    return {
      ...latest,
      queue: withMessages(latest.queue, "news", [news]),
      attention: afterUndo(latest, written, undone, now),
    };
  });
  await rescan({ files: localFiles(env), clock }, store, session, written);
  return result;
}

/** With no `outcome`, what carrying it out would give. */
export function resultOf(
  proposal: Proposal,
  outcome?: { restored: string[]; failed: Skipped[]; kept?: string },
): UndoResult {
  const nameOf = (path: string): string => displayPath(path, proposal.session.root);
  const written = outcome && new Set(outcome.restored);
  const restores = proposal.restores.filter(({ path }) => written?.has(path) ?? true);
  const namesOf = (some: Restore[]): string[] => some.map(({ path }) => nameOf(path)).sort();
  return {
    restored: namesOf(restores),
    skipped: [...proposal.skipped, ...outcome?.failed ?? []].map(({ path, why }) => ({ path: nameOf(path), why })),
    commits: proposal.commits.map(({ id, subject }) => ({ id, subject })),
    inferred: namesOf(restores.filter(({ inferred }) => inferred)),
    kept: outcome?.kept ?? null,
    plan: digestOf(proposal),
  };
}

async function plannerFor({ dir, env }: Context, { root }: Session): Promise<Planner> {
  const { checkpoints } = (await loadConfig(root, env)).config;
  return { stateDir: dir, env, maxFileBytes: checkpoints.maxFileMB * MEGABYTE };
}
