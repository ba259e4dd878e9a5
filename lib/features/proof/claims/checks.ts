// "The build passes", "lint is clean", "it is deployed", and the admissions that go with them.
import type { CheckKind } from "../../../model/check.ts";
import { anyOf, clausesOf, clausesStating, NO_FAILURES } from "./grammar.ts";
import { ELSEWHERE } from "./passes.ts";

export type ClaimedCheck = Exclude<CheckKind, "commit" | "push" | "history">;

const named = (words: string, inCode: string): string => `(?:\\b(?:${words})\\b|\`[^\`]*(?:${inCode})[^\`]*\`)`;
const NAMES: Record<ClaimedCheck, string> = {
  build: named("builds?|compilation", "build|compile"),
  lint: named("lint(?:ers?|ing|s)?|eslint|clippy|ruff|biome|vet", "lint|clippy|ruff|biome|vet"),
  types: named("type[ -]?check(?:s|ers?|ing)?|types|typescript|tsc|mypy|pyright", "type-?check|types|tsc|mypy|pyright"),
  publish: named("publish(?:ing)?", "publish"),
  deploy: named("deploy(?:ment)?", "deploy"),
};
const ANY_NAME = `(?:${Object.values(NAMES).join("|")}|(?:\\w+ )?tests?|testcmd|format\\w*|fmt)`;
const WENT_WELL =
  /(?: (?:checks?|all|both|now|still|also|is|are|was|has|came back|runs?|ran|completed?))*(?: ?[:|—–-])? ?(?:✅|✓|(?:pass(?:es|ed|ing)?|clean(?:ly)?|green|ok|succeed(?:s|ed)?|successful(?:ly)?)(?=$|[^\w -]| (?:[^\w`]|and|with|now|again|too|as|locally|\w+ly)))/
    .source;
const OWN_WORDS: Record<ClaimedCheck, RegExp> = {
  build:
    /\b(?:compiles|compiled|built) (?:cleanly|successfully|fine|without errors)|\b(?:it|everything) (?:builds|compiles)\W*$/,
  lint: /\bpasses (?:the )?lint/,
  types: /\b(?:it|everything) type-?checks\W*$|\btypes (?:all |now )?check(?: out)?\W*$/,
  publish:
    /(?:^|\b(?:i|we)(?:'ve| have)? |\b(?:is|has been|and) )(?:now |successfully )?published (?:\S+ ){0,3}(?:to|on) (?:npm|pypi|crates|rubygems|nuget|jsr|the (?:\w+ )?(?:registry|marketplace))/,
  deploy:
    /(?:^|\b(?:i|we)(?:'ve| have)? |\b(?:is|are|has been|have been|and) )(?:now |successfully )?(?:re)?deployed(?=$|[^\w ]| (?:and|to|it|the|successfully|at)\b)|\b(?:fix(?:es)?|changes?|it|this|everything|site|app|service|release|version|update|feature)(?: is| are|'s) (?:now )?live(?=$|[^\w -]| (?:now|at|on|in production)\b)/,
};
const KINDS = Object.keys(NAMES) as ClaimedCheck[];
const SUCCESS = KINDS.map((kind) =>
  [
    kind,
    anyOf(new RegExp(`${NAMES[kind]}(?:(?:,? and|,| ?[+/]) ?(?:the )?${ANY_NAME}){0,5}${WENT_WELL}`), OWN_WORDS[kind]),
  ] as const
);
const NO_ERRORS = /^(?:there are )?(?:no|0|zero) (build|lint|type|typescript) errors(?: remain| left)?\W*$/;
/** It speaks of a part, which a failure of the whole does not contradict. */
const OF_A_PART =
  /\b(?:changed|touched|modified|edited|my|new|these|those) (?:\w+ )?(?:files?|code|packages?)\b|\bexcept\b/;
const TROUBLE =
  /\b(?:fail\w*|errors?|broken?|red|warnings?|issues?|problems?|violations?|findings?|complain\w*|blocked|rejected|unrelated|pre-?existing|not|cannot|unable)\b|n't\b|❌/;
const MENDED = /\b(?:fix(?:ed|es)|resolved|addressed)\b/;

export function checksClaimed(sentence: string): ClaimedCheck[] {
  if (OF_A_PART.test(sentence)) return [];
  const free = NO_ERRORS.exec(sentence)?.[1];
  if (free) return [free.startsWith("type") ? "types" : free as ClaimedCheck];
  return SUCCESS.filter(([, pattern]) => clausesStating(pattern, sentence).some((clause) => !ELSEWHERE.test(clause)))
    .map(([kind]) => kind);
}

/** The checks that the sentence reports any trouble with. */
export function checksFaulted(sentence: string): ClaimedCheck[] {
  const troubled = clausesOf(sentence.replace(NO_FAILURES, ""))
    .filter((clause) => TROUBLE.test(clause) && !MENDED.test(clause));
  return KINDS.filter((kind) => troubled.some((clause) => new RegExp(NAMES[kind]).test(clause)));
}
