import type { CardOption, CardQuestion } from "../../model/event.ts";
import { oneLine } from "../../base/printable.ts";
import { isProse } from "../../turn/answer/lines.ts";
import type { Item } from "../../turn/answer/parse.ts";

const MIN_OPTIONS = 2;
const MAX_OPTIONS = 4;

export const OPTION_RULES =
  `${MIN_OPTIONS} to ${MAX_OPTIONS} options, each with its consequence or risk, the first marked "(Recommended)"`;
export const POINTS_ELSEWHERE =
  /\b(?:see|as|described|mentioned|noted|shown|listed|options?|the) above\b(?! (?:the|a|an|\d+)\b)/i;

const RECOMMENDED = /(?<!\bnot )\brecommended\b/i;
const NEXT_STEPS = /^next(?: steps?)?$|\bnext steps?\b|\bwhat(?:['’]s| is| comes)? (?:next|now)\b|\bdo next\b/i;
const STOP_HERE = /\b(?:stop|nothing|done|finish|leave|no more|no further|not now|that['’]s (?:all|it)|end here|wrap)/i;
const NUMBERED = /^ {0,3}(?:\*\*)?\d[.)]\s+(.*)$/s;
/** Where an option's label ends and its consequence begins. */
const AFTER_LABEL =
  /(?:[:.,;]|\s[-–—]|[—→]|\*\*|\))\s*(?=[^\s(*])|\s\((?!recommended)|\s(?=(?:which|so|but|because|though|although|at the (?:cost|risk|price))\b)/i;

/** What is wrong with a card, as sentences for the agent. */
export function cardProblems(questions: readonly CardQuestion[]): string[] {
  const problems = questions.filter(({ openEnded }) => !openEnded).flatMap(
    ({ question, header, options, multiSelect }) => {
      const nextSteps = NEXT_STEPS.test(header) || NEXT_STEPS.test(question);
      const canStop = options.some(({ label }) => STOP_HERE.test(label));
      return [
        ...POINTS_ELSEWHERE.test(question)
          ? ["The card can hide the text above it. Put the facts in the question."]
          : [],
        ...optionProblems(options, multiSelect),
        ...nextSteps && !canStop ? ['Add a "Stop here" option.'] : [],
      ];
    },
  );
  return [...new Set(problems)];
}

/** The card's rules, for a decision that is written out as a numbered list. */
export function listedOptionProblems(item: Item): string[] {
  const texts: string[] = [];
  for (const { text } of item.body.filter(isProse)) {
    const numbered = NUMBERED.exec(text)?.[1];
    if (numbered !== undefined) texts.push(numbered);
    else if (texts.length > 0 && /^\s/.test(text)) texts[texts.length - 1] += `: ${text.trim()}`;
  }
  if (texts.length === 0) return [`List the choices as a numbered list: ${OPTION_RULES}.`];
  return optionProblems(texts.map(splitOption), false);
}

function splitOption(text: string): CardOption {
  const plain = text.replace(/^\*\*/, "");
  const cut = AFTER_LABEL.exec(plain);
  const rest = cut ? plain.slice(cut.index + cut[0].length) : "";
  return { label: plain, description: rest.replace(RECOMMENDED, "").replace(/^[\s\p{P}]+/u, "") };
}

function optionProblems(options: readonly CardOption[], multiSelect: boolean): string[] {
  if (options.length < MIN_OPTIONS || options.length > MAX_OPTIONS) {
    return [`Give ${MIN_OPTIONS} to ${MAX_OPTIONS} options, not ${options.length}.`];
  }
  const [first] = options;
  const marked = RECOMMENDED.test(first!.label) || /^\(?recommended\b/i.test(first!.description);
  return [
    ...marked || multiSelect ? [] : ['Put the option that you recommend first, marked "(Recommended)".'],
    ...options.filter(({ description }) => description.trim() === "")
      .map(({ label }) => `Give the consequence or risk of "${oneLine(label, 40)}".`),
  ];
}
