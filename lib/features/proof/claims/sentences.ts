// An answer's own sentences, in the form that the patterns read.
import { type Line, LIST_MARK } from "../../../turn/answer/lines.ts";
import { states } from "./grammar.ts";

export interface Sentence {
  line: number;
  /** Exactly as it was written. */
  text: string;
  /** Without markup and quotations. */
  plain: string;
  /** In lower case. A code span of a known kind is one word: `testcmd`, `testname`, `gitpush`, `gitcommit`, `githash`. */
  words: string;
  isQuestion: boolean;
  /** An unticked box, an item under a heading such as "Next steps", or a row of a legend. */
  isPlanned: boolean;
  /** An item under a heading such as "Verified:". */
  isVouched: boolean;
}

/** Longer sentences are judged by their start, which keeps every pattern's cost bounded. */
const MAX_SENTENCE = 600;
const PLAN_HEADING =
  /^(?:(?:next|remaining) steps?|to ?do|plan|test plan|acceptance criteria|definition of done|goals?|requirements|pending|in progress)\b|\b(?:will|should|once|until|when|if|make sure|ensure|to verify|before merging|requires?|(?:work)?flow|runbook|checklist|(?:script|job|hook) (?:now )?does)\b.*:$|\| meaning \|/;

const CODE_KINDS: readonly (readonly [string, RegExp])[] = [
  ["gitpush", /^git push\b/],
  ["gitcommit", /^git commit\b/],
  ["githash", /^(?=[a-f]*\d)[\da-f]{7,40}(?:$| |\.\.)/],
  [
    "testcmd",
    /^(?!git )(?:\S+ ){0,6}(?:\S*\/)?(?:bats|test(?:[A-Z]\w*Test)?|pytest|jest|vitest|rspec|phpunit|ctest|unittest|tox|nextest|runtest|testthat|ava|mocha)(?:$|[ :])/,
  ],
  [
    "testname",
    /^(?:\S*[/:.])?(?:test_\w+|[Tt]est[A-Z]\w*)\S*$|^\S*\w(?:Tests?|Spec|[._](?:test|spec|e2e))(?:[.:#]\S+)?$/,
  ],
];

const PASSED_HEADING =
  /^(?:\w+ ){0,4}(?:verified|validated|passed|passes|passing|pass|green)(?: locally| successfully| now)?(?: with| using| via| by running)?:?$/;
/** Agents fence their own summaries too. No runner words its result like this. */
const STATUS_ROW = /^\s*Tests:\s+(?:\d+\/\d+ )?(?:PASS(?:ED)?|Passed)\b/;
/** A program's version names a commit too, so this counts only in a block that has announced success. */
const COMMIT_ROW = /^\s*Commit:\s+[\da-f]{7,40}$/;
const SUCCESS = /\b(?:completed?|done|success\w*)\b|[✓✅]/i;
const QUOTATION = /"[^"]{0,300}"|“[^“”]{0,300}”|(?<!\w)['’][^'’]{0,300}['’](?!\w)|~~[^~]{0,300}~~/g;

export function sentencesOf(lines: readonly Line[]): Sentence[] {
  let underPlan = false;
  let underPassed = false;
  let underSuccess = false;
  return lines.filter(({ text }) => text !== "" && !/^\s*>/.test(text)).flatMap(
    ({ number, text, fenced }): Sentence[] => {
      underSuccess = fenced && (underSuccess || SUCCESS.test(text));
      if (fenced && !STATUS_ROW.test(text) && !(underSuccess && COMMIT_ROW.test(text))) {
        const command = text.trim().slice(0, MAX_SENTENCE);
        const words = underPassed ? wordsOf(`\`${command}\``) : "";
        const vouched = { line: number, text: command, plain: command, words, isVouched: true };
        return words === "testcmd" ? [{ ...vouched, isPlanned: false, isQuestion: false }] : [];
      }
      const isItem = LIST_MARK.test(text) || (underPlan && text.startsWith("|"));
      const own = text.replace(LIST_MARK, "").trim();
      const isPlanned = (isItem && underPlan && !/^\[[xX]\]/.test(own)) || own.startsWith("[ ]");
      const isVouched = isItem && underPassed;
      const sentences = split(own.replace(/^\[[xX]\] /, "")).map((whole): Sentence => {
        const text = whole.slice(0, MAX_SENTENCE);
        const plain = plainText(text);
        const isQuestion = /\?\W{0,3}$/.test(whole.slice(-4));
        return { line: number, text, plain, words: wordsOf(plain), isPlanned, isVouched, isQuestion };
      });
      if (!isItem) underPlan = own.length < 130 && PLAN_HEADING.test(plainText(own).toLowerCase());
      if (!isItem || own.endsWith(":")) {
        const heading = sentences.at(-1)?.words ?? "";
        underPassed = !isPlanned && PASSED_HEADING.test(heading) && states(PASSED_HEADING, heading);
      }
      return sentences;
    },
  );
}

/** A full stop inside a quotation ends nothing. */
function split(text: string): string[] {
  const masked = text.replace(QUOTATION, (quotation) => "x".repeat(quotation.length));
  const ends = [...masked.matchAll(/[.!?]\*{0,3}\s+/g)].map(({ index, 0: end }) => index + end.length);
  return [0, ...ends].map((start, at) => text.slice(start, ends[at]).trim());
}

function plainText(text: string): string {
  return text.replace(/\s+/g, " ").replace(QUOTATION, "“…”").replaceAll("’", "'")
    .replace(/\[([^[\]]{1,100})\]\([^()\s]*\)/g, "$1").replace(/\*+|(?<!\w)_+(?=\w)|^#+ /g, "").trim();
}

function wordsOf(sentence: string): string {
  const named = (_: string, code: string): string =>
    CODE_KINDS.find(([, shape]) => shape.test(code))?.[0] ?? `\`${code.replace(/\s/g, "_").slice(0, 30)}\``;
  return sentence.replace(/`([^`]*)`/g, named).replace(
    /(?<![\w/#-])(?=\d*[a-f])(?=[a-f]*\d)[\da-f]{7,40}(?![\w/-])/g,
    "githash",
  ).toLowerCase().replaceAll(" & ", " and ").replace(
    /^[^\p{L}\p{N}`❌]+/u,
    "",
  );
}
