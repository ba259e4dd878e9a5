// An answer's own sentences, in the form that the patterns read.
import { isProse, type Line, LIST_MARK } from "../../../turn/answer/lines.ts";

export interface Sentence {
  line: number;
  /** As it was written, without markup and quotations. */
  text: string;
  /** In lower case. A code span of a known kind is one word: `testcmd`, `testname`, `gitpush`, `gitcommit`, `githash`. */
  words: string;
  isQuestion: boolean;
  /** An unticked box, an item under a heading such as "Next steps", or a row of a legend. */
  isPlanned: boolean;
}

/** Longer sentences are judged by their start, which keeps every pattern's cost bounded. */
const MAX_SENTENCE = 600;
const PLAN_HEADING =
  /^(?:(?:next|remaining) steps?|to ?do|plan|test plan|acceptance criteria|definition of done|goals?|requirements|pending|in progress)\b|\b(?:will|should|once|until|when|if|make sure|ensure|to verify|before merging|requires?|(?:work)?flow|runbook|checklist|(?:script|job|hook) (?:now )?does)\b.*:$|\| meaning \|/;

const CODE_KINDS: readonly (readonly [string, RegExp])[] = [
  ["gitpush", /^git push\b/],
  ["gitcommit", /^git commit\b/],
  ["githash", /^(?=.*\d)[\da-f]{7,40}$/],
  [
    "testcmd",
    /^(?!git )(?:\S+ ){0,4}(?:test(?:[A-Z]\w*Test)?|pytest|jest|vitest|rspec|phpunit|ctest|unittest|tox|nextest|runtest|testthat|ava|mocha)(?:$|[ :])/,
  ],
  [
    "testname",
    /^(?:\S*[/:.])?(?:test_\w+|[Tt]est[A-Z]\w*)\S*$|^\S*\w(?:Tests?|Spec|[._](?:test|spec|e2e))(?:[.:#]\S+)?$/,
  ],
];

export function sentencesOf(lines: readonly Line[]): Sentence[] {
  let underPlan = false;
  return lines.filter((line) => isProse(line) && !/^\s*>/.test(line.text)).flatMap(({ number, text }) => {
    const isItem = LIST_MARK.test(text) || (underPlan && text.startsWith("|"));
    const plain = plainText(text);
    const isPlanned = (isItem && underPlan) || plain.startsWith("[ ]");
    if (!isItem) underPlan = plain.length < 120 && PLAN_HEADING.test(plain.toLowerCase());
    return plain.replace(/^\[[xX]\] /, "").split(/(?<=[.!?]) /).map((whole): Sentence => {
      const text = whole.slice(0, MAX_SENTENCE);
      return { line: number, text, words: wordsOf(text), isPlanned, isQuestion: /\?\W{0,3}$/.test(whole.slice(-4)) };
    });
  });
}

function plainText(text: string): string {
  return text.replace(LIST_MARK, "").replace(/\s+/g, " ").replaceAll("’", "'")
    .replace(/"[^"]{0,300}"|“[^“”]{0,300}”|(?<!\w)'[^']{0,300}'(?!\w)|~~[^~]{0,300}~~/g, "“…”")
    .replace(/\*+|(?<!\w)_+(?=\w)|^#+ /g, "").trim();
}

function wordsOf(sentence: string): string {
  const named = (_: string, code: string): string =>
    CODE_KINDS.find(([, shape]) => shape.test(code))?.[0] ?? `\`${code.replace(/\s/g, "_").slice(0, 30)}\``;
  return sentence.replace(/`([^`]*)`/g, named).toLowerCase().replaceAll(" & ", " and ").replace(
    /^[^\p{L}\p{N}`❌]+/u,
    "",
  );
}
