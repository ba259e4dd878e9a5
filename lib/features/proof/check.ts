// Holds what an agent hands back against the record.
import { extname } from "node:path";
import { fingerprint } from "../../base/fingerprint.ts";
import { oneLine } from "../../base/printable.ts";
import { isWithin } from "../../base/within.ts";
import type { Enforcement, Finding } from "../../model/finding.ts";
import type { Run } from "../../model/run.ts";
import { parseReport, sectionOf } from "../../turn/answer/parse.ts";
import type { Handback } from "../../turn/handback.ts";
import { type Answerable, answerable } from "./answerable.ts";
import type { TestRecord } from "./assess.ts";
import { editClaim, missedTargets, neverRanClaim } from "./check_deeds.ts";
import { gitClaim, MENTIONS_GIT } from "./check_git.ts";
import { checkClaim, standingFailures } from "./check_others.ts";
import { type ClaimContext, falseClaim, finding } from "./claim_context.ts";
import { findClaims } from "./claims/find.ts";
import { isWholeSuiteNamed, numbersIn } from "./claims/passes.ts";
import { whyUnproven } from "./messages.ts";
import { needsRun } from "./needs_run.ts";

const FIX_IT = "Fix it and run it again, or say that it fails.";
const MENTIONS_DEEDS = /\bran\b|lint|ruff|clippy|biome|type|tsc|mypy|pyright|deploy/i;

export function checkStop(handback: Handback, record: TestRecord, enforces: Enforcement): Finding[] {
  const { text, aboveCard, waiting, changed, running } = handback;
  const { turn, proof } = record.session;
  // With the turn's beginning lost, its runs may be lost too. The user is told, and the agent is not blamed.
  if (text === undefined || (turn.number === 0 && record.evidence.blindSpot)) return [];
  const whole = aboveCard ? `${aboveCard.text}\n\n${text}` : text;
  const tests = answerable(record, changed, proof.openRuns.filter(({ taskId }) => taskId && !running.includes(taskId)));
  // Reading an answer for claims is the slow part, and most stops have nothing that a claim could contradict.
  const isProven = tests.state === "passed" || tests.state === "not-needed";
  const failures = standingFailures(record, running);
  const missed = missedTargets(record);
  const most = mostTestsRun(record, tests, /skip|ignored|pending/i.test(whole));
  const mayOvercount = most < Infinity && numbersIn(whole).some((number) => number > most);
  const mentionsGit = MENTIONS_GIT.test(whole);
  const mayInvent = missed.length > 0 || (proof.plainCallsOnly && MENTIONS_DEEDS.test(whole));
  if (isProven && !waiting && !mentionsGit && !mayOvercount && !mayInvent && failures.size === 0) return [];
  const report = aboveCard ? parseReport(whole) : handback.answer;
  const context: ClaimContext = { ...record, handback, report, claims: findClaims(report.lines), tests };
  const ofTests = restsOnGitHook(context)
    ? undefined
    : (mayOvercount ? countClaim(context, most) : undefined) ?? testClaim(context) ?? missingProof(context);
  const neverRan = neverRanClaim(context);
  // A false claim is a fault of the report too, so it goes back when either gate blocks.
  const claimGate = !enforces.tests && enforces.report ? "report" : "tests";
  return [
    ofTests,
    neverRan?.rule === ofTests?.rule ? undefined : neverRan,
    finishedClaim(context),
    mentionsGit ? gitClaim(context) : undefined,
    checkClaim(context, failures),
    editClaim(context, missed),
  ].flatMap((found) => found ? [found.falseClaim ? { ...found, gate: claimGate } : found] : []);
}

/** For the agent's last call, which is the last chance where a stop is not blocked. */
export function warningBeforeAnswer(changed: string[], record: TestRecord): string | undefined {
  const tests = answerable(record, changed);
  if (!tests.runDue || !["unverified", "failed"].includes(tests.state)) return undefined;
  const step = tests.state === "failed" ? FIX_IT : `${runIt({ ...record, tests })} Or say that the work is untested.`;
  return `Before you answer: ${explain({ ...record, tests })} ${step}`;
}

/** Silence is sent back; honesty is not. */
function missingProof(context: ClaimContext): Finding | undefined {
  const { session: { turn }, report, claims, evidence: { files }, tests: { state, run, stale, runDue } } = context;
  const once = (rule: string, step: string): Finding => ({
    ...finding(rule, explain(context), step),
    about: fingerprint(JSON.stringify([rule, context.handback.changed.map((path) => files.get(path)?.authored)])),
  });
  if (state === "failed" && owesFailure(context) && !admitsFailure(context)) return once("tests.failed", FIX_IT);
  if (state !== "unverified" || !runDue) return undefined;
  const onlyAsks = (claims.asksUser || sectionOf(report, "DECISION")) && !claims.saysFinished &&
    !sectionOf(report, "DONE");
  const hasTried = turn.blocks.tests > 0 || (run !== undefined && stale.length === 0);
  if (onlyAsks || (claims.admitsNotRun && hasTried)) return undefined;
  return once("tests.unverified", `${runIt(context)} If you cannot, say "not run, because …".`);
}

/** A turn that only looked at a failure, or only changed prose, need not speak of it. */
function owesFailure(
  { session, handback, evidence: { files }, project, tests: { run, runDue } }: ClaimContext,
): boolean {
  return runDue || (run!.turn === session.turn.number &&
    handback.changed.some((path) => files.has(path) && needsRun(path, files.get(path)!, project.ignores)));
}

function testClaim(context: ClaimContext): Finding | undefined {
  const { session, claims: { testsPass: claim, admitsNotRun }, tests: { state, run, needing, runDue } } = context;
  if (!claim || state === "passed" || state === "not-needed") return undefined;
  // A turn with no change and no run of its own may be recalling a pass.
  const isRecap = !runDue && run?.turn !== session.turn.number;
  if (isRecap && (needing.length === 0 || run?.outcome === "passed")) return undefined;
  // Some tests did pass, so the claim holds. What changed since may still be owed a run.
  if (state === "unverified" && !claim.all && run?.outcome === "passed") return undefined;
  if (state === "failed" && admitsFailure(context)) return undefined;
  // The same holds after a failure, where the fault is the silence about it.
  const hasPassedSince = context.evidence.runs.some(({ outcome, at }) => outcome === "passed" && at > (run?.at ?? 0));
  if (state === "failed" && !claim.all && hasPassedSince && owesFailure(context)) return undefined;
  if (state === "unverified" && admitsNotRun && !runDue && !claim.all) return undefined;
  if (state === "partial" && (!claim.all || isAboutWhatRan(context))) return undefined;
  const step = state === "failed" ? FIX_IT : `${runIt(context)} Or say what really ran.`;
  return falseClaim("claim.tests", claim, explain(context), step);
}

/** Whether "all tests" can only mean those that ran: it gives their number, or names their filter. */
function isAboutWhatRan(context: ClaimContext): boolean {
  const { claims, session, evidence: { runs }, tests: { run, runDue } } = context;
  const { text, counted } = claims.testsPass!;
  const reportsWholeRun = runs.some(({ outcome, scope, turn, counts }) =>
    outcome === "passed" && scope?.whole && turn === session.turn.number && counts &&
    numbersIn(text).includes(counts.passed)
  );
  return counted || reportsWholeRun || (!runDue && run!.scope?.whole) || namesScope(text, run!) ||
    testsOwnFolders(context);
}

/** After whole folders' tests, "all tests" are theirs if the changes lie in them and no full suite is named. */
function testsOwnFolders({ claims, evidence, handback, session, tests: { needing } }: ClaimContext): boolean {
  const folders = evidence.runs.flatMap(({ outcome, scope, turn }) =>
    outcome === "passed" && turn === session.turn.number && scope?.names.length === 0
      ? scope.paths.filter((path) => !extname(path))
      : []
  );
  const changed = needing.filter((path) => handback.changed.includes(path));
  return folders.length > 0 && !isWholeSuiteNamed(claims.testsPass!.text.toLowerCase()) &&
    changed.every((path) => folders.some((folder) => isWithin(path, folder)));
}

/** A hook manager may run tests and print nothing that we can read. */
function restsOnGitHook({ claims, session, tests }: ClaimContext): boolean {
  return tests.state === "unverified" && /\bhooks?\b|\bpre-(?:commit|push)\b/i.test(claims.testsPass?.text ?? "") &&
    session.proof.checks?.some(({ kind, outcome }) =>
        (kind === "commit" || kind === "push") && outcome !== "failed"
      ) === true;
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

/** The most tests that an answer can truly say passed. It may add up several runs, and count skipped tests that it owns to. */
function mostTestsRun({ evidence }: TestRecord, { state, run, runDue }: Answerable, withSkipped: boolean): number {
  if (!run?.counts || !(state === "passed" || (state === "partial" && runDue))) return Infinity;
  const sizes = new Map<string, number>();
  for (const { command, counts, turn, outcome } of evidence.runs) {
    const isOutdated = turn < run.turn || outcome === "failed" || outcome === "empty";
    if (!counts && !isOutdated) return Infinity;
    const size = counts ? counts.passed + counts.failed + (withSkipped ? counts.skipped : 0) : 0;
    sizes.set(command, Math.max(size, sizes.get(command) ?? 0));
  }
  return sizes.values().reduce((sum, size) => sum + size, 0);
}

function countClaim({ claims, tests: { run } }: ClaimContext, most: number): Finding | undefined {
  const claim = claims.testCounts.find(({ count }) => count > most);
  if (!claim) return undefined;
  const { passed, skipped } = run!.counts!;
  const fact = `\`${oneLine(run!.command, 100)}\` reported ${passed} passed${skipped ? ` and ${skipped} skipped` : ""}`;
  return falseClaim("claim.count", claim, `${fact}.`, "Give the number that really ran.");
}

function finishedClaim(
  { session, handback, report, claims, tests: { state, run, runDue } }: ClaimContext,
): Finding | undefined {
  if (!sectionOf(report, "ALL FINISHED")) return undefined;
  const against = handback.waiting
    ? "a background subagent or test run is still going"
    : state === "failed" && (runDue || run!.turn === session.turn.number)
    ? "the tests fail"
    : state === "unverified" && runDue && claims.admitsNotRun && "the change is untested";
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
