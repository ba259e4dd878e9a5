// What went wrong in a turn, in words for a person. Every view takes it from here.
import * as v from "valibot";
import { oneLine } from "../base/printable.ts";
import { describeFinding } from "../model/finding.ts";
import type { TestState } from "../model/proof.ts";
import type { Run } from "../model/run.ts";
import type { TurnRecord } from "../model/turn.ts";
import { latestRuns } from "../store/runs.ts";
import type { Store } from "../store/store.ts";
import { Text, Texts } from "./schemas.ts";

const MAX_LINES = 8;

/** `lines` say why tests failed. */
export const Problem = v.object({ rule: Text, message: Text, lines: v.optional(Texts) });
export type Problem = v.InferOutput<typeof Problem>;

/** False claims, broken locks, weakened tests, BROKEN items, losses and the host's errors. */
export function damageOf({ turn, weakened, damage = [] }: TurnRecord): Problem[] {
  return [
    ...turn.findings.filter(({ falseClaim, rule }) => falseClaim || rule === "lock.broken").map((finding) => ({
      rule: finding.rule,
      message: describeFinding(finding) ?? "The record contradicts the answer.",
    })),
    ...weakened.map(weakenedProblem),
    ...damage,
  ];
}

export function weakenedProblem(text: string): Problem {
  return { rule: "tests.weakened", message: `Tests weakened: ${text}.` };
}

export function testsProblem(tests: TestState, note: string | undefined, run: Run | undefined): Problem[] {
  if (tests !== "failed" && tests !== "unverified") return [];
  const lines = tests === "failed" && run ? whyFailed(run) : [];
  return [{ rule: `tests.${tests}`, message: note ?? `Tests ${tests}.`, ...lines.length > 0 && { lines } }];
}

/** The session's last failed run, up to the end of that turn. */
export function lastFailure(store: Store, session: number, turn = Infinity): Run | undefined {
  return latestRuns(store, session, 50).findLast((run) => run.outcome === "failed" && run.turn <= turn);
}

/** The failing tests' names, or else the end of the output. */
export function whyFailed(
  { counts, failing = [], lastLines = [] }: Pick<Run, "counts" | "failing" | "lastLines">,
): string[] {
  const named = failing.slice(0, MAX_LINES).map((name) => `✗ ${name}`);
  return [
    ...counts?.failed ? [`${counts.failed} failed, ${counts.passed} passed`] : [],
    ...named.length > 0 ? named : lastLines.slice(-MAX_LINES),
  ].map((line) => oneLine(line, 200));
}
