import { isProse, type Line, LIST_MARK, withoutCodeSpans, wordCount } from "../../turn/answer/lines.ts";
import type { Report } from "../../turn/answer/parse.ts";
import type { ReportRule } from "./rule.ts";
import { decisionNeedsPicker } from "./section_rules.ts";
import { softAsk } from "./soft_ask.ts";

const MAX_HEADLINE_WORDS = 40;
const MAX_BULLETS = 7;
const MAX_OTHER_LINES = 3;

const SECOND_SENTENCE = /(?<!\b(?:e\.g|i\.e|vs|etc))[.!?]\s+\p{Lu}/u;
const VERIFICATION =
  /\b(?:(?:un)?verif|(?:un)?test(?:s|ed|ing)?\b|(?:un)?check(?:s|ed)\b|confirmed|validated|ran\b|not run|pass(?:es|ed)\b)/i;

export const briefRules: readonly ReportRule[] = [
  {
    id: "brief.headline",
    blocking: true,
    teach: () => "Open with one headline sentence that gives the outcome.",
    check: (report) => {
      const [first] = prose(report);
      const fine = first && !LIST_MARK.test(first.text) && report.sections[0]?.line !== first.number &&
        wordCount(first.text) <= MAX_HEADLINE_WORDS && !SECOND_SENTENCE.test(withoutCodeSpans(first.text));
      return fine ? [] : [{ line: first?.number ?? 1, message: "Open with one sentence that gives the outcome." }];
    },
  },
  {
    id: "brief.length",
    blocking: true,
    teach: () => `Then a few bullets, ${MAX_BULLETS} at most.`,
    check: (report) => {
      const unindented = prose(report).slice(1).filter((line) => !/^\s/.test(line.text));
      const extra = unindented.filter((line) => LIST_MARK.test(line.text))[MAX_BULLETS] ??
        unindented.filter((line) => !LIST_MARK.test(line.text))[MAX_OTHER_LINES];
      if (!extra) return [];
      return [{ line: extra.number, message: `Keep to the headline, ${MAX_BULLETS} bullets and the verified line.` }];
    },
  },
  {
    id: "brief.verified",
    blocking: true,
    teach: () => "End with one line on how it was verified, or that it was not.",
    check: (report) => {
      const lines = prose(report);
      if (lines.slice(1).some((line) => VERIFICATION.test(line.text))) return [];
      return [{ line: lines.at(-1)?.number ?? 1, message: 'End with "Verified: …" or "Not verified: …".' }];
    },
  },
  decisionNeedsPicker,
  softAsk,
];

function prose(report: Report): Line[] {
  return report.lines.filter(isProse);
}
