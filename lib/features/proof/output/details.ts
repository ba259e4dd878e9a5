// What is kept of a run's output, so that the user can see why it did not pass.
import { oneLine, printable } from "../../../base/printable.ts";
import { maskSecrets } from "../../../base/secrets.ts";
import type { Run, RunOutcome } from "../../../model/run.ts";
import { plainLine, withoutPrefix } from "./plain.ts";

const MAX_FAILING = 20;
const MAX_LAST_LINES = 20;
const MAX_LINE = 200;
/** Far more than is kept, so that a secret of many lines is seen from its start. */
const MASKED_CHARACTERS = 16_000;
const SEARCHED_CHARACTERS = 512_000;

/** How runners name one failing test. The group is the name. */
const FAILING_TEST: readonly RegExp[] = [
  /^not ok \d+ (?:- )?(?!.*# (?:TODO|SKIP))(.+)/,
  /^(?:[✖✕×✗✘]|\(fail\)) +(?!failing tests:|\d+ problems? )(.+)/,
  /^● (?!Console$)(.+)/,
  /^(?:FAILED|ERROR) (\S+\.py\b.*?)(?: - .*)?$/,
  /^(?:FAIL|ERROR): (\w+ \(.+\))/,
  /^--- FAIL: (\S+)/,
  /^FAIL\s+(\S+)\s+[\d.]+s$/,
  /^FAIL +(?:\[ *[\d.]+s\] )?(\S.* (?:>|\S+::).+)/,
  /^(?:test )?(.+) \.\.\. FAILED\b/,
  /^(\S.* > .+) FAILED$/,
  /^\[ERROR\] (\S+).* <<< (?:FAILURE|ERROR)!$(?<!Tests run.*)/,
  /^Failed (\S.*) \[[<\d][^\]]*s\]$/,
  /^rspec \S+ # (.+)/,
  /^(\w+(?:::\w+)*#test_\S+?)(?: \[.*\])?:$/,
  /^\d+\) (?!Failure:|Error:)(.+?):?$/,
  /^\d+ - (.+) \(Failed\)$/,
  /^Test Case '(.+)' failed/,
];

export function detailsOf(output: string, outcome: RunOutcome): Pick<Run, "failing" | "lastLines"> {
  if (outcome === "passed") return {};
  const end = maskSecrets(output.slice(-MASKED_CHARACTERS).split("\n").map(plainLine).join("\n")).split("\n");
  // The first line may have lost the start that marks it as a secret.
  const lastLines = end.slice(output.length > MASKED_CHARACTERS ? 1 : 0).filter((line) => line !== "")
    .slice(-MAX_LAST_LINES).map((line) => printable(line.slice(0, MAX_LINE)));
  return { failing: outcome === "failed" ? failingTests(output) : undefined, lastLines };
}

function failingTests(output: string): string[] {
  const names = new Set<string>();
  for (const raw of output.slice(-SEARCHED_CHARACTERS).split("\n")) {
    const line = withoutPrefix(plainLine(raw.slice(0, 3 * MAX_LINE)));
    const name = FAILING_TEST.values().map((pattern) => pattern.exec(line)?.[1]).find(Boolean);
    if (name) names.add(oneLine(maskSecrets(name.replace(/ [([]?[\d.]+ ?m?s[)\]]?$/, "")), MAX_LINE));
    if (names.size === MAX_FAILING) break;
  }
  return [...names];
}
