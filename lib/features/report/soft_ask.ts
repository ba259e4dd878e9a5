import { isProse, withoutCodeSpans } from "../../turn/answer/lines.ts";
import { sectionOf } from "../../turn/answer/parse.ts";
import type { ReportRule } from "./rule.ts";

const SOFT_ASK = /\b(?:want me to|should I|shall I|would you like me to|let me know if|say the word|happy to)\b/i;

export const softAsk: ReportRule = {
  id: "text.soft-ask",
  blocking: false,
  teach: () => 'No soft asks ("want me to", "let me know if"): do it, or ask for a decision.',
  check: (report) => {
    // Inside a DECISION, "should I" is the question itself.
    const decided = new Set(sectionOf(report, "DECISION")?.items.flatMap((item) => [item.titleLine, ...item.body]));
    return report.lines.filter((line) => isProse(line) && !decided.has(line)).flatMap(({ number, text }) => {
      const [phrase] = SOFT_ASK.exec(withoutCodeSpans(text)) ?? [];
      return phrase ? [{ line: number, message: `"${phrase}" is a soft ask. Do it, or ask for a decision.` }] : [];
    });
  },
};
