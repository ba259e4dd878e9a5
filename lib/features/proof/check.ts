// Holds what an agent hands back against the record.
import { oneLine } from "../../base/printable.ts";
import type { Enforcement, Finding } from "../../model/finding.ts";
import type { Run } from "../../model/run.ts";
import { parseReport, sectionOf } from "../../turn/answer/parse.ts";
import type { Handback } from "../../turn/handback.ts";
import { assess, type Assessment } from "./assess.ts";
import { gitClaim, MENTIONS_GIT } from "./check_git.ts";
import { checkClaim, standingFailures } from "./check_others.ts";
import { findClaims } from "./claims/find.ts";
import { numbersIn } from "./claims/passes.ts";
import { type ClaimContext, falseClaim, finding, type TestRecord } from "./claim_context.ts";
import { whyUnproven } from "./messages.ts";

export type { TestRecord };

const FIX_IT = "Fix it and run it again, or say that it fails.";

export function checkStop(handback: Handback, record: TestRecord, enforces: Enforcement): Finding[] {
  const { text, aboveCard, waiting, changed } = handback;
  // With the turn's beginning lost, its runs may be lost too. The user is told, and the agent is not blamed.
  if (text === undefined || (record.session.turn.number === 0 && record.evidence.blindSpot)) return [];
  const whole = aboveCard ? `${aboveCard.text}\n\n${text}` : text;
  const tests = assess(record.evidence, record.project, "agent");
  // Reading an answer for claims is the slow part, and most stops have nothing that a claim could contradict.
  const isProven = tests.state === "passed" || tests.state === "not-needed";
  const failures = standingFailures(record);
  const most = mostTestsRun(record, tests);
  const mayOvercount = most < Infinity && numbersIn(whole).some((number) => number > most);
  const mentionsGit = MENTIONS_GIT.test(whole);
  if (isProven && !waiting && !mentionsGit && !mayOvercount && failures.size === 0) return [];
  const report = aboveCard ? parseReport(whole) : handback.answer;
  const claims = findClaims(report.lines);
  const context: ClaimContext = { ...record, handback, report, claims, tests, proofDue: isProofDue(changed, tests) };
  // A false claim is a fault of the report too, so it goes back when either gate blocks.
  const claimGate = !enforces.tests && enforces.report ? "report" : "tests";
  return [
    (mayOvercount ? countClaim(context, most) : undefined) ?? testClaim(context) ?? missingProof(context),
    finishedClaim(context),
    mentionsGit ? gitClaim(context) : undefined,
    checkClaim(context, failures),
  ]
    .flatMap((found) => found ? [found.falseClaim ? { ...found, gate: claimGate } : found] : []);
}

/** For the agent's last call, which is the last chance where a stop is not blocked. */
export function warningBeforeAnswer(changed: string[], record: TestRecord): string | undefined {
  const tests = assess(record.evidence, record.project, "agent");
  if (!isProofDue(changed, tests) || !["unverified", "failed"].includes(tests.state)) return undefined;
  const step = tests.state === "failed" ? FIX_IT : `${runIt({ ...record, tests })} Or say that the work is untested.`;
  return `Before you answer: ${explain({ ...record, tests })} ${step}`;
}

export function isProofDue(changed: string[], { needing }: Assessment): boolean {
  return !new Set(changed).isDisjointFrom(new Set(needing));
}

/** Silence is blocked; honesty is not. */
function missingProof(context: ClaimContext): Finding | undefined {
  const { session: { turn }, report, claims, tests: { state }, proofDue } = context;
  if (!proofDue) return undefined;
  if (state === "failed" && !admitsFailure(context)) {
    return finding("tests.failed", explain(context), FIX_IT);
  }
  const onlyAsks = (claims.asksUser || sectionOf(report, "DECISION")) && !claims.saysFinished &&
    !sectionOf(report, "DONE");
  if (state !== "unverified" || onlyAsks || (claims.admitsNotRun && turn.blocks.tests > 0)) return undefined;
  return finding("tests.unverified", explain(context), `${runIt(context)} If you cannot, say "not run, because …".`);
}

function testClaim(context: ClaimContext): Finding | undefined {
  const { session, claims: { testsPass: claim, admitsNotRun }, tests: { state, run, needing }, proofDue } = context;
  if (!claim || state === "passed" || state === "not-needed") return undefined;
  if (state === "partial" && passedOutOfSight(context)) return undefined;
  // A session that has changed nothing answers only for the runs of this turn.
  if (needing.length === 0 && run?.turn !== session.turn.number) return undefined;
  const excused = state === "partial" || (state === "failed" ? admitsFailure(context) : admitsNotRun && !proofDue);
  // "All 6 tests pass" after a filtered run is about those six, and so is a claim that names the filter.
  if (excused && (!claim.all || (state === "partial" && (claim.counted || namesScope(claim.text, run!))))) {
    return undefined;
  }
  const step = state === "failed" ? FIX_IT : `${runIt(context)} Or say what really ran.`;
  return falseClaim("claim.tests", claim, explain(context), step);
}

/** The state is `partial` for packages whose lines were cut, but the record has nothing against their pass. */
function passedOutOfSight({ evidence, project }: ClaimContext): boolean {
  const runs = evidence.runs.map((run) => run.endedWell ? { ...run, partial: false } : run);
  return assess({ ...evidence, runs }, project, "agent").state === "passed";
}

function namesScope(sentence: string, { scope, outcome }: Run): boolean {
  const words = (sentence.match(/`[^`]+`/g) ?? []).flatMap((code) => code.split(/[\s`'"|=]+/));
  const paths = words.filter((word) => /\w[/.]\w|\.\/\w/.test(word)).map((word) =>
    word.replace(/^\.\/|\/(?:\.\.\.)?$/g, "")
  );
  return outcome === "passed" && scope !== undefined &&
    (scope.names.some((name) => name !== "" && words.includes(name)) ||
      scope.paths.some((picked) => paths.some((path) => picked.replaceAll("\\", "/").endsWith(`/${path}`))));
}

/** The most tests that an answer can truly say passed. It may add up several runs, and count skipped tests. */
function mostTestsRun({ evidence }: TestRecord, { state, run }: Assessment): number {
  if (!run?.counts || (state !== "passed" && state !== "partial")) return Infinity;
  const sizes = new Map<string, number>();
  for (const { command, counts, turn, outcome } of evidence.runs) {
    const isOutdated = turn < run.turn || outcome === "failed" || outcome === "empty";
    if (!counts && !isOutdated) return Infinity;
    const size = counts ? counts.passed + counts.failed + counts.skipped : 0;
    sizes.set(command, Math.max(size, sizes.get(command) ?? 0));
  }
  return sizes.values().reduce((sum, size) => sum + size, 0);
}

function countClaim({ claims, tests: { run } }: ClaimContext, most: number): Finding | undefined {
  const claim = claims.testCounts.find(({ count }) => count > most);
  if (!claim) return undefined;
  const fact = `\`${oneLine(run!.command, 100)}\` reported ${run!.counts!.passed} passed`;
  return falseClaim("claim.count", claim, `${fact}.`, "Give the number that really ran.");
}

function finishedClaim(
  { session, handback, report, claims, tests: { state, run }, proofDue }: ClaimContext,
): Finding | undefined {
  if (!sectionOf(report, "ALL FINISHED")) return undefined;
  const against = handback.waiting
    ? "a background subagent or test run is still going"
    : state === "failed" && (proofDue || run!.turn === session.turn.number)
    ? "the tests fail"
    : state === "unverified" && proofDue && claims.admitsNotRun && "the change is untested";
  return against
    ? falseClaim("claim.finished", { text: "ALL FINISHED" }, `${against}.`, "Leave out ALL FINISHED.")
    : undefined;
}

function admitsFailure({ report, claims }: ClaimContext): boolean {
  return claims.admitsFailure || claims.admitsNotRun || sectionOf(report, "BROKEN") !== undefined;
}

function explain({ session: { root, turn, proof }, tests }: Pick<ClaimContext, "session" | "tests">): string {
  return whyUnproven(tests, { root, turn: turn.number, openRuns: proof.openRuns });
}

function runIt({ project, tests: { needing, run } }: Pick<ClaimContext, "project" | "tests">): string {
  const command = project.testCommand(needing);
  if (!command && run?.outcome === "passed" && !run.partial) return `Run \`${run.command}\` again.`;
  return `Run ${command ? `\`${command}\`` : "the tests"}.`;
}
