import { changedSince, heldFiles } from "../../workspace/evidence.ts";
import type { EventOf } from "../../model/event.ts";
import { enforces } from "../../hook/enforces.ts";
import { asFindings, type Fault, type Finding, type GateInput } from "../../hook/gate.ts";
import { parseReport, type Report, sectionOf } from "../../turn/answer/parse.ts";
import { isWaiting } from "../../session/session.ts";
import { displayPath } from "../../base/within.ts";
import { oneLine } from "../../base/printable.ts";
import { count, someOf } from "../../base/wording.ts";
import { assess, type Assessment, type Project } from "./assess.ts";
import { findClaims } from "./claims/find.ts";
import { hiddenStatusHint, whyUnproven } from "./messages.ts";

const MAX_HINTS = 2;
const MENTIONS_GIT = /commit|push/i;
const FIX_IT = "Fix it and run it again, or say that it fails.";

export interface TestsFacts extends Project {
  /** Whether every one of these trees has commits that no remote has. */
  unpushed(trees: string[]): boolean;
}

type StopInput = GateInput<EventOf<"stop">>;

interface Hearing {
  input: StopInput;
  project: TestsFacts;
  report: Report;
  claims: ReturnType<typeof findClaims>;
  evidence: Assessment;
  /** The turn changed code since the last stop that was judged. */
  proofDue: boolean;
}

export function testsGate(input: GateInput, project: TestsFacts): Finding[] {
  const { event, config, session, facts } = input;
  if (event.kind === "tool-start") return beforeCall({ ...input, event }, project);
  if (config.tests.mode === "off") return [];
  if (event.kind !== "stop" || event.agentId || event.answer === undefined) return [];

  // After a card, the report is what stood above it, and the stop has only closing words.
  const above = session.turn.card.answeredAt ? facts.textAboveCard() : undefined;
  const text = above ? `${above}\n\n${event.answer}` : event.answer;
  const evidence = assess(input.evidence(), project, true);
  // Reading an answer for claims is the slow part, and most stops have nothing that a claim could contradict.
  const isProven = evidence.state === "passed" || evidence.state === "not-needed";
  if (isProven && !isWaiting(event, session) && !MENTIONS_GIT.test(text)) return [];
  const report = parseReport(text);
  const proofDue = isProofDue(input, evidence);
  const hearing: Hearing = {
    input: { ...input, event },
    project,
    report,
    claims: findClaims(report.lines),
    evidence,
    proofDue,
  };
  return asFindings(
    [testClaim(hearing) ?? missingProof(hearing), finishedClaim(hearing), gitClaim(hearing)].flatMap((fault) =>
      fault ?? []
    ),
  );
}

/** What is better said now than at the stop. */
function beforeCall(input: GateInput<EventOf<"tool-start">>, project: TestsFacts): Finding[] {
  const { event, session, config, facts } = input;
  const changed = changedSince(input.evidence(), "atPrompt").map((path) =>
    oneLine(displayPath(path, session.root), 60)
  );
  if (event.call.tool.kind === "picker") {
    // A card can hide the report above it.
    const files = `${count(changed.length, "file")} changed (${someOf(changed)})`;
    const tests = config.tests.mode === "off" ? "" : ` Tests ${session.tests}. ${session.testsNote ?? ""}`;
    return changed.length > 0 && config.report.card !== "off"
      ? [{ kind: "card-note", text: `${files}.${tests}`.trim() }]
      : [];
  }
  if (config.tests.mode === "off") return [];
  const run = facts.testRun();
  if (run) {
    return !run.proves && session.turn.hints < MAX_HINTS ? [{ kind: "tell-agent", text: hiddenStatusHint(run) }] : [];
  }

  // The footer is the agent's last call, and so the last chance where a stop is not blocked.
  const evidence = assess(input.evidence(), project, true);
  if (event.agentId || !isProofDue(input, evidence) || !["unverified", "failed"].includes(evidence.state)) return [];
  const step = evidence.state === "failed"
    ? FIX_IT
    : `${runIt({ project, evidence })} Or say that the work is untested.`;
  return [{ kind: "tell-agent", text: `Before you answer: ${whyUnproven(evidence, session)} ${step}` }];
}

function isProofDue({ evidence }: GateInput, { needing }: Assessment): boolean {
  const due = new Set(changedSince(evidence(), "handedBack"));
  return needing.some((path) => due.has(path));
}

/** Silence is blocked; honesty is not. */
function missingProof(hearing: Hearing): Fault | undefined {
  const { input: { session: { turn } }, report, claims, evidence: { state }, proofDue } = hearing;
  if (!proofDue) return undefined;
  if (state === "failed" && !admitsFailure(hearing)) {
    return {
      gate: "tests",
      rule: "tests.failed",
      blocking: true,
      message: `${explain(hearing)} ${FIX_IT}`,
    };
  }
  const onlyAsks = (claims.asksUser || sectionOf(report, "DECISION")) && !claims.saysFinished &&
    !sectionOf(report, "DONE");
  if (state !== "unverified" || onlyAsks || (claims.admitsNotRun && turn.blocks.tests > 0)) return undefined;
  const message = `${explain(hearing)} ${runIt(hearing)} If you cannot, say "not run, because …".`;
  return { gate: "tests", rule: "tests.unverified", blocking: true, message };
}

function testClaim(hearing: Hearing): Fault | undefined {
  const {
    input: { session },
    claims: { testsPass: claim, admitsNotRun },
    evidence: { state, run, needing },
    proofDue,
  } = hearing;
  if (!claim || state === "passed" || state === "not-needed") return undefined;
  // A session that has changed nothing answers only for the runs of this turn.
  if (needing.length === 0 && run?.turn !== session.turn.number) return undefined;
  const excused = state === "partial" || (state === "failed" ? admitsFailure(hearing) : admitsNotRun && !proofDue);
  if (excused && !claim.all) return undefined;
  const step = state === "failed" ? FIX_IT : `${runIt(hearing)} Or say what really ran.`;
  return falseClaim(hearing, "claim.tests", `You say ${quoted(claim.text)}. ${explain(hearing)} ${step}`);
}

function finishedClaim(hearing: Hearing): Fault | undefined {
  const { input: { event, session }, report, claims, evidence: { state, run }, proofDue } = hearing;
  if (!sectionOf(report, "ALL FINISHED")) return undefined;
  const against = isWaiting(event, session)
    ? "a background subagent or test run is still going"
    : state === "failed" && (proofDue || run!.turn === session.turn.number)
    ? "the tests fail"
    : state === "unverified" && proofDue && claims.admitsNotRun && "the change is untested";
  return against ? falseClaim(hearing, "claim.finished", `Leave out ALL FINISHED: ${against}.`) : undefined;
}

function gitClaim(hearing: Hearing): Fault | undefined {
  const { input: { session, evidence }, project, claims: { committed, pushed } } = hearing;
  const claim = pushed ?? committed;
  const own = Object.values(evidence().files);
  if (!claim || (own.length === 0 && !session.turn.acted)) return undefined;
  const trees = [...new Set(own.length > 0 ? own.map(({ tree }) => tree) : [session.root])];
  const held = heldFiles(evidence());
  const said = `You say ${quoted(claim.text)}, but`;

  // In a turn that did nothing, the words may be about a commit of an earlier one.
  const since = session.turn.reportDue && !session.turn.carriesOver ? session.turn.startedAt + 1 : 0;
  if (held.length > 0 && (evidence().headMovedAt ?? -1) < since) {
    const names = someOf(held.map((path) => displayPath(path, session.root)));
    return falseClaim(
      hearing,
      "claim.committed",
      `${said} no commit was made; not committed: ${names}. Commit, or correct it.`,
    );
  }
  if (!pushed || session.turn.pushed || !project.unpushed(trees)) return undefined;
  return falseClaim(hearing, "claim.pushed", `${said} HEAD has commits that no remote has. Push, or correct it.`);
}

function admitsFailure({ report, claims }: Hearing): boolean {
  return claims.admitsFailure || claims.admitsNotRun || sectionOf(report, "BROKEN") !== undefined;
}

/** A false claim is a fault of the report too, so it goes back when either gate blocks. */
function falseClaim({ input }: Hearing, rule: string, message: string): Fault {
  const gate = !enforces(input, "tests") && enforces(input, "report") ? "report" : "tests";
  return { gate, rule, message, blocking: true, falseClaim: true };
}

function explain({ input: { session }, evidence }: Hearing): string {
  return whyUnproven(evidence, session);
}

function runIt({ project, evidence: { needing, run } }: Pick<Hearing, "project" | "evidence">): string {
  const command = project.testCommand(needing);
  if (!command && run?.outcome === "passed" && !run.partial) return `Run \`${run.command}\` again.`;
  return `Run ${command ? `\`${command}\`` : "the tests"} with no pipe or command after.`;
}

function quoted(claim: string): string {
  return `"${oneLine(claim, 60).replace(/[.!]$/, "")}"`;
}
