// A question that ends an answer, outside any report.
import { LIST_MARK, paragraphsOf, withoutCodeSpans } from "../../turn/answer/lines.ts";
import type { Report } from "../../turn/answer/parse.ts";
import { oneLine, printable } from "../../base/printable.ts";
import { withoutBold } from "./summary.ts";

const MAX_DETAIL_LENGTH = 1200;
const ASKS = /[?？؟][*_)]*$/;
const REQUEST =
  /^(?:please (?:confirm|choose|pick|tell me|clarify)|(?:let me know|tell me) (?:which|whether|what|how)|i need (?:you to|your (?:decision|answer|input)))\b/i;
const PLEASANTRY =
  /\b(?:(?:any|some)thing (?:else|more)|what else|any (?:\w+ )?questions|makes? sense|(?:does|did) (?:that|this) (?:help|answer)|(?:how|what) (?:else )?(?:can|may) i (?:help|do for|assist)|what(?:'s| is) next|(?:like|want) (?:me )?to (?:do|work on|tackle) (?:next|today)|(?:more|further) help)\b|\blet me know (?:what you think|how it goes)/i;
/** A question that the next words answer is not put to the user. */
const OWN_ANSWER = /^(?:because|no|yes|it|the|that|this|they)\b/i;

/** With the options that are listed under it. */
export function closingQuestion({ lines }: Report): { title: string; detail: string } | undefined {
  const paragraphs = paragraphsOf(lines).slice(-3);
  const prose = paragraphs.flat().slice(-14).map(({ text }) => text.slice(-2000));
  const end = prose.findLastIndex((line) => !LIST_MARK.test(line) || ASKS.test(line));
  const sentences = withoutBold(prose[end] ?? "").replace(LIST_MARK, "").split(/(?<=[.!?？؟。])\s+/).slice(-3);
  const at = sentences.findLastIndex((one) =>
    (ASKS.test(withoutCodeSpans(one)) || REQUEST.test(one)) && !PLEASANTRY.test(one)
  );
  if (at < 0 || /^\s*[#>|]/.test(prose[end]!)) return undefined;
  if (OWN_ANSWER.test(sentences[at + 1] ?? "") && !/\b(?:you|your|i|me|we)\b/i.test(sentences[at]!)) return undefined;
  // In a list of questions, the last stands for all.
  const listed = prose.slice(prose.findLastIndex((line) => !LIST_MARK.test(line)) + 1);
  const others = listed.filter((line) => line !== prose[end]).map((line) =>
    LIST_MARK.test(prose[end]!) ? line.replace(LIST_MARK, "- ") : line
  );
  return {
    title: oneLine(sentences[at]!, 300),
    detail: printable(withoutBold([...sentences.slice(at + 1), ...others].join("\n")).slice(0, MAX_DETAIL_LENGTH)),
  };
}
