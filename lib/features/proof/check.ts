// Holds what an agent hands back against the record.
import { oneLine } from "../../base/printable.ts";
import { displayPath } from "../../base/within.ts";
import { someOf } from "../../base/wording.ts";
import type { Enforcement, Finding } from "../../model/finding.ts";
import type { Session } from "../../model/session.ts";
import { parseReport, type Report, sectionOf } from "../../turn/answer/parse.ts";
import type { Handback } from "../../turn/handback.ts";
import { assess, type Assessment, type Evidence } from "./assess.ts";
import { type Claims, findClaims } from "./claims/find.ts";
import { whyUnproven } from "./messages.ts";
import type { Project } from "./project.ts";

const MENTIONS_GIT = /commit|push/i;
const FIX_IT = "Fix it and run it again, or say that it fails.";

/** All that the tests gate goes by. */
export interface TestRecord {
  session: Session;
  evidence: Evidence;
  /** The session's files that are edited and not yet committed. */
  uncommitted: string[];
  project: Project;
}

interface Hearing extends TestRecord {
  handback: Handback;
  report: Report;
  claims: Claims;
  tests: Assessment;
  /** The turn changed code since the last stop that stood. */
  proofDue: boolean;
}

export function checkStop(handback: Handback, record: TestRecord, enforces: Enforcement): Finding[] {
  const { text, aboveCard, waiting, changed } = handback;
  // With the turn's beginning lost, its runs may be lost too. The user is told, and the agent is not blamed.
  if (text === undefined || (record.session.turn.number === 0 && record.evidence.blindSpot)) return [];
  const whole = aboveCard ? `${aboveCard.text}\n\n${text}` : text;
  const tests = assess(record.evidence, record.project, "agent");
  // Reading an answer for claims is the slow part, and most stops have nothing that a claim could contradict.
  const isProven = tests.state === "passed" || tests.state === "not-needed";
  if (isProven && !waiting && !MENTIONS_GIT.test(whole)) return [];
  const report = aboveCard ? parseReport(whole) : handback.answer;
  const claims = findClaims(report.lines);
  const hearing: Hearing = { ...record, handback, report, claims, tests, proofDue: isProofDue(changed, tests) };
  // A false claim is a fault of the report too, so it goes back when either gate blocks.
  const claimGate = !enforces.tests && enforces.report ? "report" : "tests";
  return [testClaim(hearing) ?? missingProof(hearing), finishedClaim(hearing), gitClaim(hearing)]
    .flatMap((finding) =>
      finding ? [{ ...finding, gate: finding.falseClaim ? claimGate : "tests", blocking: true }] : []
    );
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

type Objection = Pick<Finding, "rule" | "message" | "falseClaim"> | undefined;

/** Silence is blocked; honesty is not. */
function missingProof(hearing: Hearing): Objection {
  const { session: { turn }, report, claims, tests: { state }, proofDue } = hearing;
  if (!proofDue) return undefined;
  if (state === "failed" && !admitsFailure(hearing)) {
    return { rule: "tests.failed", message: `${explain(hearing)} ${FIX_IT}` };
  }
  const onlyAsks = (claims.asksUser || sectionOf(report, "DECISION")) && !claims.saysFinished &&
    !sectionOf(report, "DONE");
  if (state !== "unverified" || onlyAsks || (claims.admitsNotRun && turn.blocks.tests > 0)) return undefined;
  const message = `${explain(hearing)} ${runIt(hearing)} If you cannot, say "not run, because …".`;
  return { rule: "tests.unverified", message };
}

function testClaim(hearing: Hearing): Objection {
  const { session, claims: { testsPass: claim, admitsNotRun }, tests: { state, run, needing }, proofDue } = hearing;
  if (!claim || state === "passed" || state === "not-needed") return undefined;
  // A session that has changed nothing answers only for the runs of this turn.
  if (needing.length === 0 && run?.turn !== session.turn.number) return undefined;
  const excused = state === "partial" || (state === "failed" ? admitsFailure(hearing) : admitsNotRun && !proofDue);
  if (excused && !claim.all) return undefined;
  const step = state === "failed" ? FIX_IT : `${runIt(hearing)} Or say what really ran.`;
  return falseClaim("claim.tests", `You say ${quoted(claim.text)}. ${explain(hearing)} ${step}`);
}

function finishedClaim({ session, handback, report, claims, tests: { state, run }, proofDue }: Hearing): Objection {
  if (!sectionOf(report, "ALL FINISHED")) return undefined;
  const against = handback.waiting
    ? "a background subagent or test run is still going"
    : state === "failed" && (proofDue || run!.turn === session.turn.number)
    ? "the tests fail"
    : state === "unverified" && proofDue && claims.admitsNotRun && "the change is untested";
  return against ? falseClaim("claim.finished", `Leave out ALL FINISHED: ${against}.`) : undefined;
}

function gitClaim({ session, evidence, uncommitted, handback, project, claims }: Hearing): Objection {
  const { turn, root, workspace } = session;
  const claim = claims.pushed ?? claims.committed;
  if (!claim || (evidence.files.size === 0 && !turn.acted)) return undefined;
  const trees = [...new Set(evidence.files.size > 0 ? evidence.files.values().map(({ tree }) => tree) : [root])];
  const said = `You say ${quoted(claim.text)}, but`;

  // In a turn that did nothing, the words may be about a commit of an earlier one.
  if (uncommitted.length > 0 && (workspace.headMovedAtScan ?? 0) <= (handback.reportDue ? turn.firstScan : 0)) {
    const names = someOf(uncommitted.map((path) => displayPath(path, root)));
    return falseClaim("claim.committed", `${said} no commit was made; not committed: ${names}. Commit, or correct it.`);
  }
  if (!claims.pushed || turn.pushed || !project.unpushed(trees)) return undefined;
  return falseClaim("claim.pushed", `${said} HEAD has commits that no remote has. Push, or correct it.`);
}

function admitsFailure({ report, claims }: Hearing): boolean {
  return claims.admitsFailure || claims.admitsNotRun || sectionOf(report, "BROKEN") !== undefined;
}

function falseClaim(rule: string, message: string): Objection {
  return { rule, message, falseClaim: true };
}

function explain({ session: { root, turn, proof }, tests }: Pick<Hearing, "session" | "tests">): string {
  return whyUnproven(tests, { root, turn: turn.number, openRuns: proof.openRuns });
}

function runIt({ project, tests: { needing, run } }: Pick<Hearing, "project" | "tests">): string {
  const command = project.testCommand(needing);
  if (!command && run?.outcome === "passed" && !run.partial) return `Run \`${run.command}\` again.`;
  return `Run ${command ? `\`${command}\`` : "the tests"} with no pipe or command after.`;
}

function quoted(claim: string): string {
  return `"${oneLine(claim, 60).replace(/[.!]$/, "")}"`;
}
