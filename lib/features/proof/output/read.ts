// What a run's output says, whatever the command was.
import type { TestCounts } from "../../../model/run.ts";
import { CRASH, type Format, FORMATS, HOST_CUT, OTHER_TOOL, SYMPTOM, TROUBLE } from "./formats.ts";
import { plainLine, withoutPrefix } from "./plain.ts";

/** No summary is longer, and the bound keeps every pattern's cost linear in the output. */
const MAX_LINE = 300;
const TAP = /^(?:1\.\.(?<plan>\d+)$|(?<not>not )?ok \d+\b)/;
/** Lets all other lines go by at the cost of one search. */
const TELLING = new RegExp(
  [...FORMATS.flatMap((format) => Object.values(format)), TROUBLE, SYMPTOM, CRASH, TAP]
    .flatMap((value) => value instanceof RegExp ? [value.source.replace(/\(\?<\w+>/g, "(?:")] : []).join("|"),
);
const WORDED =
  /(\d+) (?:(pass(?:ed|ing)?|flaky)|(fail(?:ed|ing)?|errors?|timed out|interrupted)|skip(?:ped)?|pending|todo|ignored)\b/g;
const TAP_FORMAT: Format = { suite: "tap", close: TAP };

export interface Reading {
  /** The suites whose runners spoke. */
  suites: string[];
  /** Those that showed a failure. */
  failing: string[];
  /** `verdict`: a runner's summary says so. `symptom`: only a line about one test or file does. */
  failure?: "verdict" | "symptom";
  /** How many closing summaries there are. */
  closes: number;
  /** The same, without those that need a line above them which is not there. */
  ledCloses: number;
  /** After the last summary, more tests began or the host cut something. */
  unfinished: boolean;
  /** After the last summary, a program crashed. */
  crashed: boolean;
  perPackage: boolean;
  /** How the runners that spoke word their result. */
  formats: Format[];
  /** `tests`: a task runner says that a task named for tests failed. */
  trouble?: "tests" | "some";
  otherToolFailed: boolean;
  hostCut: boolean;
  /** The most lines that there can have been before a host trimmed blank ones. */
  lines: number;
  /** Undefined unless each runner that closed gave its number of passes. */
  counts?: TestCounts;
}

interface Seen {
  closes: number;
  ledCloses: number;
  /** Those that no close has followed yet. */
  leads: number;
  failed: boolean;
  sums: Record<string, number>;
}

export function readOutput(output: string): Reading {
  const reading: Reading = {
    suites: [],
    formats: [],
    failing: [],
    closes: 0,
    ledCloses: 0,
    unfinished: false,
    crashed: false,
    perPackage: false,
    otherToolFailed: false,
    hostCut: false,
    lines: 0,
  };
  const seen = new Map<Format, Seen>();
  const of = (format: Format): Seen =>
    seen.get(format) ?? seen.set(format, { closes: 0, ledCloses: 0, leads: 0, failed: false, sums: {} }).get(format)!;
  const tap = { plan: 0, passed: 0, failed: 0, skipped: 0 };
  let isCut = false;

  for (let start = 0, end = 0; start < output.length; start = end + 1) {
    end = output.indexOf("\n", start);
    if (end < 0) end = output.length;
    reading.lines++;
    if (end === start) continue;
    const raw = output.slice(start, end);
    const plain = plainLine(raw).slice(0, MAX_LINE);
    const line = withoutPrefix(plain);
    // A host may cut in the middle of a line: "1 failed, 2 passed" then goes on as "2 passed".
    const followsCut = isCut;
    isCut = HOST_CUT.test(line) || ((raw.length > MAX_LINE || raw.includes("\x1b")) && HOST_CUT.test(raw));
    if (isCut) {
      reading.hostCut = reading.unfinished = true;
      // What would contradict the next close may have stood between it and its lead.
      for (const [{ generic }, one] of seen) if (!generic) one.leads = 0;
    }
    reading.otherToolFailed ||= OTHER_TOOL.test(line) || (line !== plain && OTHER_TOOL.test(plain));
    if (!TELLING.test(line)) continue;
    if (TROUBLE.test(line)) reading.trouble = /\btests?\b/i.test(plain) ? "tests" : reading.trouble ?? "some";
    if (SYMPTOM.test(line)) reading.failure ??= "symptom";
    reading.crashed ||= CRASH.test(line);
    const step = TAP.exec(line)?.groups;
    if (step?.plan) tap.plan += Number(step.plan);
    else if (step) tap[/# (?:skip|todo)\b/i.test(line) ? "skipped" : step.not ? "failed" : "passed"]++;
    if (step) continue;
    for (const format of FORMATS) {
      const tally = format.tally?.exec(line);
      const failures = tally ? addUp(of(format).sums, tally) : 0;
      const verdict = failures > 0 || format.failed?.test(line);
      if (verdict || format.symptom?.test(line)) {
        of(format).failed = true;
        reading.failure = verdict ? "verdict" : reading.failure ?? "symptom";
      }
      if (isCut || followsCut) continue;
      if (format.lead?.test(line)) of(format).leads++;
      if (format.opens?.test(line)) reading.unfinished = true;
      if (format.close.test(line) && (!format.generic || of(format).leads > 0)) {
        const one = of(format);
        one.closes++;
        const isLed = !format.lead || one.leads > 0;
        if (isLed) one.ledCloses++;
        one.leads = Math.max(0, one.leads - 1);
        reading.unfinished = reading.hostCut && !isLed;
        reading.crashed = false;
        reading.perPackage ||= format.perPackage === true || line !== plain;
      }
    }
  }

  // Bare TAP has no summary. It is closed when every planned test has reported.
  const { plan, ...steps } = tap;
  if (steps.failed > 0) reading.failure ??= "symptom";
  if (plan > 0 && !seen.values().some(({ closes }) => closes > 0)) {
    const closed = plan === steps.passed + steps.failed + steps.skipped;
    const closes = Number(closed);
    seen.set(TAP_FORMAT, { closes, ledCloses: closes, leads: 0, failed: steps.failed > 0, sums: steps });
    reading.unfinished = !closed || reading.hostCut;
    if (closed && steps.failed > 0) reading.failure = "verdict";
  }
  const spoke = [...seen].filter(([, { closes, failed }]) => closes > 0 || failed);
  for (const [, { closes, ledCloses }] of spoke) {
    reading.closes += closes;
    reading.ledCloses += ledCloses;
  }
  if (!spoke.every(([{ dense }]) => dense)) reading.lines += 2;
  return {
    ...reading,
    formats: spoke.map(([format]) => format),
    suites: spoke.map(([{ suite }]) => suite),
    failing: spoke.filter(([, { failed }]) => failed).map(([{ suite }]) => suite),
    counts: countsOf(spoke.map(([, { sums }]) => sums)),
  };
}

/** Returns how many failures the line counts. */
function addUp(sums: Seen["sums"], tally: RegExpExecArray): number {
  const found: [string, string | undefined][] = tally.groups
    ? Object.entries(tally.groups)
    : [...tally.input.matchAll(WORDED)].map(([, number, passed, failed]) => [
      passed ? "passed" : failed ? "failed" : "skipped",
      number,
    ]);
  let failures = 0;
  for (const [group, number] of found) {
    if (number === undefined) continue;
    const name = group === "errors" ? "failed" : group === "more" ? "total" : group;
    sums[name] = (sums[name] ?? 0) + Number(number);
    if (name === "failed") failures += Number(number);
  }
  return failures;
}

function countsOf(all: Seen["sums"][]): TestCounts | undefined {
  if (all.length === 0) return undefined;
  const counts: TestCounts = { passed: 0, failed: 0, skipped: 0 };
  for (const { passed, total, failed = 0, skipped = 0 } of all) {
    if (passed === undefined && total === undefined) return undefined;
    counts.passed += passed ?? Math.max(0, total! - failed - skipped);
    counts.failed += failed;
    counts.skipped += skipped;
  }
  return counts;
}
