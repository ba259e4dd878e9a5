import { projectConfigFile } from "../base/paths.ts";
import { maskText } from "../base/secrets.ts";
import { displayPath } from "../base/within.ts";
import { someOf } from "../base/wording.ts";
import type { EventOf } from "../model/event.ts";
import type { Session } from "../model/session.ts";
import { stopStands } from "../model/turn.ts";
import type { Alert } from "../model/verdict.ts";
import type { LogNote } from "../store/log/record.ts";
import { answersOf, saveAnswer } from "../store/turns.ts";
import { afterStop, blockReason, decideStop, releaseWarning, rulesOf, type StopDecision } from "../turn/decide_stop.ts";
import { answerOf, type Handback, handbackOf } from "../turn/handback.ts";
import { type EventContext, isolated, isolatedAsync } from "./context.ts";
import { enforcement } from "./enforcement.ts";
import { checkLocks } from "./locks.ts";
import { lossesOf } from "./losses.ts";
import type { Reply } from "./reply.ts";
import type { SessionHandle } from "./session.ts";
import { scanAndSettle } from "./scan_and_settle.ts";

const MAX_LOGGED_FILES = 100;

type Context = EventContext<EventOf<"stop">>;

export async function onStop(context: Context, handle: SessionHandle): Promise<Reply> {
  const { event, now, capabilities } = context;
  const { config } = handle;

  // Save the answer before anything that could be slow or fail, then scan.
  const { answer, aboveCard } = keepAnswers(context, handle);
  const { changes, tests } = await scanAndSettle(context, handle);
  const { turn, workspace } = handle.session;
  const handback = handbackOf(handle.session, { ...event, answer }, changes, aboveCard);

  // Check.
  const enforces = enforcement(context, handle);
  const proof = config.tests.mode === "off" ? undefined : tests;
  const ofTests = isolated(context, "tests gate", () => proof?.gate.checkStop(handback, proof.record, enforces));
  const ofReport = await isolatedAsync(context, "report gate", async () => {
    const host = { picker: capabilities().picker, pickerCalled: turn.card.callId !== undefined };
    return (await import("../features/report/gate.ts")).checkStop(handback, config.report, host);
  });
  const lock = await isolatedAsync(context, "check of the locks", () => checkLocks(handle, changes, enforces));

  // Decide.
  const decision = decideStop(
    turn,
    handback,
    [...lock ? [lock.finding] : [], ...ofTests ?? [], ...ofReport ?? []],
    enforces,
  );
  const closing = proof && stopStands(decision)
    ? isolated(context, "tests gate", () => proof.gate.closeTurn(handback, proof.record, decision.findings))
    : undefined;

  const losses = decision.outcome === "blocked"
    ? []
    : [...lock ? [lock.item] : [], ...await lossesOf(context, handle, changes)];

  // Save the decision.
  const notes = logNotes(handle.session, handback, decision, closing?.weakened);
  const log = notes.length > 0 ? await handle.openLog() : undefined;
  const attention = await isolatedAsync(context, "board", () => import("../features/attention/alerts.ts"));
  const failed = proof?.record.evidence.runs.some((run) => run.turn === turn.number && run.outcome === "failed");
  const ofRuns = closing && { failed: failed === true, weakened: closing.weakened };
  const facts = { losses, tests: ofRuns, plan: event.plan, goesOn: event.goesOn };
  let alert: Alert | undefined;
  handle.update((before) => {
    log?.(...notes);
    const decided: Session = {
      ...before,
      ...afterStop(before, handback, decision, workspace.scans),
      proof: proof && closing ? proof.gate.withWeakened(before.proof, closing) : before.proof,
    };
    const board = isolated(context, "board", () => attention?.atStop(decided, handback, facts, config.notify, now));
    alert = board?.alert;
    return { ...decided, attention: board?.attention ?? decided.attention };
  });

  if (decision.outcome === "blocked") return { decision: { kind: "block", reason: blockReason(decision) } };
  const released = decision.outcome === "released" && releaseWarning(decision);
  const lost = losses.map(({ title, detail }) => `${title}. ${detail}`);
  const unsaved = workspace.checkpointFailure &&
    `A checkpoint failed, so this turn may not be undone in full: ${workspace.checkpointFailure}. Run \`handback doctor\`.`;
  return { alert, toUser: [...lost, unsaved, released, ...closing?.toUser ?? [], configNotice(handle)] };
}

/** Tells of a gate that the project weakens. Each state of the file is told once. */
function configNotice({ loaded: { narrowed }, session, update }: SessionHandle): string | undefined {
  const told = narrowed.join("; ");
  if (told === "" || told === session.projectConfig?.told) return undefined;
  update((latest) => ({ ...latest, projectConfig: { ...latest.projectConfig!, told } }));
  return `${projectConfigFile(session.root)} weakens your checks in this project: ${told}.`;
}

function keepAnswers({ event, adapter, now }: Context, handle: SessionHandle): { answer?: string; aboveCard?: string } {
  const { store, session: { key, turn } } = handle;
  const { transcript } = event;
  const masked = (text?: string): string | undefined => text && maskText(handle.hide(text));
  const answer = answerOf(event, turn, () => transcript && masked(adapter.lastWords?.(transcript)));
  const { callId, answeredAtScan } = turn.card;
  const aboveCard = answeredAtScan !== undefined && callId && transcript
    ? masked(adapter.textBeforeCall?.(transcript, callId))
    : undefined;
  handle.update((session) => {
    if (aboveCard && !answersOf(store, key, turn.number).includes(aboveCard)) {
      saveAnswer(store, key, turn.number, now, aboveCard);
    }
    if (answer) saveAnswer(store, key, turn.number, now, answer);
    return handle.record(session);
  });
  return { answer, aboveCard };
}

/** `weakened` is given when the tests gate has closed the turn. */
function logNotes(
  { turn: { number: turn }, proof: { tests }, root }: Session,
  handback: Handback,
  { outcome, enforced, findings }: StopDecision,
  weakened: string[] | undefined,
): LogNote[] {
  const notes: LogNote[] = [];
  if (outcome === "blocked" || outcome === "released") {
    const [kind, verb] = outcome === "blocked"
      ? ["block", "Sent back"] as const
      : ["release", "Released at the cap"] as const;
    notes.push({
      kind,
      summary: `${verb}: ${rulesOf(enforced).join(", ")}`,
      detail: { turn, rules: rulesOf(enforced) },
    });
  }
  if (weakened) {
    const changed = handback.changed.slice(0, MAX_LOGGED_FILES).map((path) => displayPath(path, root));
    const rules = findings.filter(({ blocking }) => blocking).map(({ rule }) => rule);
    const summary = `Turn ended; tests ${tests}${changed.length > 0 ? `; changed ${someOf(changed)}` : ""}`;
    notes.push({ kind: "verdict", summary, detail: { turn, tests, outcome, changed, rules, weakened } });
  }
  return notes;
}
