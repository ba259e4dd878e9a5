import type { Config } from "../../config/config.ts";
import { changedSince, type Evidence, heldFiles } from "../../workspace/evidence.ts";
import type { Finding } from "../../hook/gate.ts";
import type { Draft, Part, Surroundings } from "../../hook/part.ts";
import type { Verdict } from "../../model/verdict.ts";
import { stopStands } from "../../session/session.ts";
import { saveEvidence } from "../../store/evidence.ts";
import { replaceHolds } from "../../store/holds.ts";
import { displayPath } from "../../base/within.ts";
import { someOf } from "../../base/wording.ts";
import { assess } from "./assess.ts";
import { observe, type Observer } from "./facts.ts";
import { testsGate } from "./gate.ts";
import { noteOn, whyUnproven } from "./messages.ts";
import { openRun, recordChanges, recordRun, takeFinishedRuns } from "./witness.ts";

const MAX_LOGGED_FILES = 100;

/** Keeps the evidence, which the report gate uses too, and holds a stop against it. */
export async function testsPart(around: Surroundings, root: string, config: Config): Promise<Part> {
  const observer = await observe(around, root, config);
  return {
    name: "tests",
    record: (draft) => record(draft, observer),
    gate: (input) => testsGate(input, observer),
    settle: (draft, verdict) => settle(draft, verdict, observer),
  };
}

function record(draft: Draft, observer: Observer): void {
  const { event, session, now, key } = draft;
  const evidence = draft.evidence();
  // The start of this run was lost, so it is taken to have run on the files as they are.
  if (event.kind === "tool-end") openRun(draft, now);
  const finished = takeFinishedRuns(draft, observer);
  if (event.kind !== "tool-end" || finished.length > 0) recordChanges(draft, observer);
  for (const [run, result] of finished) recordRun(draft, run, result, observer);
  const assessment = assess(evidence, observer, false);
  session.tests = assessment.state;
  session.testsNote = noteOn(assessment, session);
  draft.onSave((store) => {
    saveEvidence(store, key, evidence);
    replaceHolds(store, key, heldFiles(evidence));
  });
  if (event.agentId) return;

  const { turn } = session;
  if (event.kind === "prompt" && !turn.carriesOver) mark(evidence, "atPrompt", "handedBack");
  if (event.kind !== "stop") return;
  const due = changedSince(evidence, "handedBack");
  turn.reportDue ||= due.length > 0;
  if (due.some((path) => evidence.files[path]!.changedAt > (turn.card.answeredAt ?? 0))) {
    turn.card.answeredAt = undefined;
  }
}

function settle(draft: Draft, verdict: Verdict, observer: Observer): Finding[] {
  const { event, session, facts, now } = draft;
  if (event.kind === "tool-start" && verdict.decision?.kind !== "deny") {
    openRun(draft, now);
    if (facts.testRun()?.proves === false) session.turn.hints++;
  }
  if (event.kind !== "stop" || event.agentId || !stopStands(session.turn)) return [];
  const findings = draft.config.tests.mode === "off" ? [] : closeTurn(draft, observer);
  mark(draft.evidence(), "handedBack");
  return findings;
}

/** Logs how the turn stands, and tells the user what they should not take on trust. */
function closeTurn(draft: Draft, observer: Observer): Finding[] {
  const { session } = draft;
  const { turn, root } = session;
  const evidence = draft.evidence();
  const due = changedSince(evidence, "handedBack");
  const assessment = assess(evidence, observer, false);
  const { state } = assessment;
  const weakened = observer.weakenings(evidence, due);
  turn.weakened = [...new Set([...turn.weakened, ...weakened])];

  const rules = turn.faults.filter((fault) => fault.blocking).map((fault) => fault.rule);
  const changed = due.slice(0, MAX_LOGGED_FILES).map((path) => displayPath(path, root));
  draft.log({
    kind: "verdict",
    summary: `Turn ended; tests ${state}${changed.length > 0 ? `; changed ${someOf(changed)}` : ""}`,
    detail: { turn: turn.number, tests: state, outcome: turn.outcome, changed, rules, weakened },
  });

  const unproven = (state === "unverified" || state === "failed") &&
    assessment.needing.some((path) => due.includes(path));
  const claims = turn.faults.filter((fault) => fault.falseClaim).map((fault) => fault.rule.replace("claim.", ""));
  return [
    unproven && `Tests ${state}. ${whyUnproven(assessment, session)}`,
    claims.length > 0 && `The record contradicts what the answer claims (${claims.join(", ")}).`,
    weakened.length > 0 && `Tests ${state}, but this turn weakened them: ${someOf(weakened, 5)}.`,
  ].flatMap((text): Finding[] => text ? [{ kind: "tell-user", text }] : []);
}

function mark({ files }: Evidence, ...moments: ("atPrompt" | "handedBack")[]): void {
  for (const file of Object.values(files)) for (const moment of moments) file[moment] = file.authored;
}
