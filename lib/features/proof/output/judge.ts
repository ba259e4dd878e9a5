// A run's result, from its status and from what its output can be trusted to say.
import type { ToolResult } from "../../../model/event.ts";
import type { OutputView, Run, RunOutcome, RunPlan } from "../../../model/run.ts";
import { foundNoTests, foundSomeTests } from "../runs/no_tests.ts";
import { NO_FOLDER, TRAILER } from "./formats.ts";
import { plainText } from "./plain.ts";
import { type Reading, readOutput } from "./read.ts";

export type Judgement = Pick<Run, "outcome" | "partial" | "shownToAgent" | "counts" | "suites">;

/** For a plan that an earlier version stored. */
const NO_VIEW: OutputView = { keeps: "some", runners: 1 };

export function judgeRun(planned: RunPlan, told: ToolResult): Judgement {
  const [plan, result] = withPrintedStatus(planned, told);
  const { view = NO_VIEW, suites = [] } = plan;
  const reading = readOutput(result.output ?? "");
  // A `head` or `tail` that let fewer lines through than it may has cut nothing.
  const keeps = reading.lines < (view.lines ?? 0) ? "all" : view.keeps;
  const isCut = keeps !== "all" || reading.hostCut;
  const someUnseen = isCut && (reading.perPackage || view.several === true);
  // A test script may go on to a second runner, which dies before it says anything.
  const unfinished = reading.unfinished || (reading.crashed && !view.stepsAfter);
  const keepsClose = keeps === "all" || keeps === "end" ||
    (view.keepsFailed === true && reading.formats.every(({ oneLine }) => oneLine));
  const closed = !view.quotes && keepsClose && !unfinished &&
    (isCut ? reading.ledCloses : reading.closes) >= view.runners;
  const [outcome, byOutput] = outcomeOf(plan, result, reading, { closed, someUnseen });
  const named = outcome === "failed" && reading.failing.length > 0 ? reading.failing : [...suites, ...reading.suites];
  return {
    outcome,
    partial: plan.partial || (byOutput === true && someUnseen),
    shownToAgent: ((outcome === "hidden" || outcome === "unknown") && wouldShowFailure(plan, result, reading, keeps)) ||
      undefined,
    counts: (closed && !someUnseen) || (outcome === "failed" && reading.counts?.failed) ? reading.counts : undefined,
    suites: [...new Set(named)],
  };
}

/** A status that the line prints is as good as its own. */
function withPrintedStatus(plan: RunPlan, result: ToolResult): [RunPlan, ToolResult] {
  const label = plan.view?.statusLabel;
  const printed = label ? [...(result.output ?? "").matchAll(new RegExp(`^${label}(\\d+)\\r?$`, "gm"))] : [];
  // In a branch or a loop, the status may be another step's.
  if (printed.length !== 1 || plan.proves || /\|\||! |\b(?:if|for|while|until|case)\b/.test(plan.command)) {
    return [plan, result];
  }
  const status = printed[0]![1] === "0" ? "ok" : "failed";
  return [{ ...plan, proves: true, view: { ...plan.view!, stepsAfter: false } }, { ...result, status }];
}

function wouldShowFailure(
  { command, tentative, partial, view = NO_VIEW }: RunPlan,
  { status, output = "" }: ToolResult,
  reading: Reading,
  keeps: OutputView["keeps"],
): boolean {
  if (view.elsewhere || view.redirected || (tentative && partial && reading.closes === 0)) return false;
  if (reading.closes > 0 && reading.formats.some(({ silentClose }) => !silentClose)) return true;
  if (keeps === "end" && reading.closes === 0 && TRAILER.test(plainText(output))) return false;
  // The line stopped before the tests, or they printed nothing at all.
  if (status !== "ok" && keeps !== "some") return reading.closes > 0;
  if (output.trim() === "" && keeps !== "some") return /\b(?:gradle|mvn)w? .*(?:-q|--quiet)\b/.test(command);
  return keeps === "all" || !view.hidesFailure;
}

/** The outcome, and whether it is a pass that only the output shows. */
function outcomeOf(
  { proves, partial, tentative, view = NO_VIEW }: RunPlan,
  { status, unsure, output = "" }: ToolResult,
  reading: Reading,
  { closed, someUnseen }: { closed: boolean; someUnseen: boolean },
): [RunOutcome, byOutput?: boolean] {
  const { failure, trouble, counts } = reading;
  const statusPasses = proves && status === "ok";
  if (view.elsewhere) return ["hidden"];
  if (statusPasses ? failure === "verdict" && !view.quotes : failure === "verdict") return ["failed"];
  if (status !== "ok" && status !== "failed") return [status === "interrupted" ? status : "unknown"];
  if (!statusPasses && failure) return ["failed"];
  if (tentative && reading.closes === 0) return ["unknown"];

  const showsNoTest = !counts?.passed && (foundNoTests(output) || (reading.closes > 0 && counts?.passed === 0));
  // The end of a run of many packages may well be one that has no tests. But a filter may have matched none at all.
  if (showsNoTest && !(someUnseen && reading.closes > 0)) return ["empty"];
  if (showsNoTest && partial && !proves) return ["hidden"];
  if (statusPasses) {
    const isBelieved = !unsure && !view.redirected;
    return [isBelieved || closed || (!reading.unfinished && foundSomeTests(output)) ? "passed" : "unknown"];
  }

  const isOwnTrouble = trouble === "tests" || (trouble !== undefined && !view.stepsBefore && !view.stepsAfter);
  if (isOwnTrouble) return ["failed"];
  const statusIsOwn = proves && !view.stepsAfter;
  if (closed && !statusIsOwn && (status === "ok" || view.stepsAfter)) return ["passed", true];
  if (!proves) return ["hidden"];
  const stoppedBefore = (view.stepsBefore && reading.otherToolFailed) || NO_FOLDER.test(output);
  return [stoppedBefore && reading.closes === 0 ? "unknown" : "failed"];
}
