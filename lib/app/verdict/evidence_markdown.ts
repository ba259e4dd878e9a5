// The evidence as a block for a pull request.
import * as v from "valibot";
import { oneLine } from "../../base/printable.ts";
import { Problem } from "../problems.ts";
import { RunCounts, RunOutcome, Tests, Text, Texts } from "../schemas.ts";

/** With these, the block stays within what GitHub takes as a description. */
const MAX_LISTED = 40;
const MAX_LENGTH = 300;

export const Evidence = v.object({
  head: Text,
  /** The state of the head commit's files. */
  tests: Tests,
  commits: v.array(v.object({ id: Text, subject: Text, session: v.nullable(Text), host: v.nullable(Text) })),
  /** Those on just the head commit's files. */
  runs: v.array(
    v.object({ command: Text, outcome: RunOutcome, partial: v.boolean(), counts: RunCounts, at: v.number() }),
  ),
  problems: v.array(Problem),
  prompts: v.optional(Texts),
});
export type Evidence = v.InferOutput<typeof Evidence>;

const STATES: Record<Evidence["tests"], string> = {
  "passed": "✅ **Tests passed** on the files of",
  "partial": "⚠️ **Only some tests passed** on the files of",
  "failed": "❌ **Tests failed** on the files of",
  "unverified": "⚠️ **No test run is known** for the files of",
  "not-needed": "**No test run is needed** for the files of",
};

export function markdownOf({ head, tests, commits, runs, problems, prompts = [] }: Evidence): string {
  return [
    "### Evidence",
    `${STATES[tests]} ${head.slice(0, 7)}.`,
    ...list("Problems", problems.map(({ message, lines = [] }) => [message, ...lines].map(literal).join(" "))),
    ...list("Test runs on those files", [...new Set(runs.map(describeRun))]),
    ...list(
      "Commits",
      commits.map(({ id, subject, session, host }) =>
        `${id.slice(0, 7)} ${literal(subject)}, ${
          session ? `by ${literal(`${host} ${session.slice(0, 8)}`)}` : "by no known agent"
        }`
      ),
    ),
    ...list("Prompts", prompts.map(literal)),
    "_Recorded by handback's hooks on the author's machine. It is a record, and does not replace CI._",
  ].join("\n\n");
}

function describeRun({ command, outcome, partial, counts }: Evidence["runs"][number]): string {
  const result = outcome === "passed" || outcome === "failed" ? outcome : "gave no result";
  const tally = counts ? ` (${counts.passed} passed, ${counts.failed} failed, ${counts.skipped} skipped)` : "";
  return `${literal(command)} ${result}${partial ? " on some of the tests" : ""}${tally}`;
}

function list(title: string, items: string[]): string[] {
  const more = items.length > MAX_LISTED ? [`and ${items.length - MAX_LISTED} more`] : [];
  const lines = [...items.slice(0, MAX_LISTED), ...more].map((item) => `- ${item}`);
  return items.length > 0 ? [`**${title}**`, lines.join("\n")] : [];
}

/** In a code span nothing is a mention, a link or markup, and only a backtick or a new line could end it. */
function literal(text: string): string {
  return `\`${oneLine(text, MAX_LENGTH).replaceAll("`", "'") || " "}\``;
}
