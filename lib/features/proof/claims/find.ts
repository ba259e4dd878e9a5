// What a report says about tests, commits and pushes. A wrong claim and a missed admission both block an honest turn,
// so claims are read narrowly and admissions widely.
import type { Line } from "../../../turn/answer/lines.ts";
import { admitsFailure, admitsNotRun, showsFailure } from "./admissions.ts";
import { asksUser, saysFinished } from "./closing.ts";
import { saysCommitted, saysPushed } from "./git.ts";
import { passClaimed } from "./passes.ts";
import { sentencesOf } from "./sentences.ts";

export interface Claim {
  line: number;
  /** The sentence that makes it. */
  text: string;
}

export interface Claims {
  /** `all`: the whole suite is claimed. */
  testsPass?: Claim & { all: boolean };
  committed?: Claim;
  pushed?: Claim;
  /** It says that tests fail now. */
  admitsFailure: boolean;
  /** It says that tests were not run. */
  admitsNotRun: boolean;
  asksUser: boolean;
  saysFinished: boolean;
}

export function findClaims(lines: readonly Line[]): Claims {
  const claims: Claims = { admitsFailure: false, admitsNotRun: false, asksUser: false, saysFinished: false };
  const sentences = sentencesOf(lines);
  for (const [index, sentence] of sentences.entries()) {
    const { line, text, words, isQuestion, isPlanned } = sentence;
    // "It" and "they" may point to the sentence before.
    const before = sentences[index - 1]?.words ?? "";
    claims.asksUser ||= asksUser(sentence, sentences[index + 1]);
    if (isQuestion) continue;
    claims.admitsFailure ||= admitsFailure(words, before);
    claims.admitsNotRun ||= admitsNotRun(words, before);
    if (isPlanned) continue;
    const reach = claims.testsPass?.all ? undefined : passClaimed(words, before);
    if (reach === "all" || (reach && !claims.testsPass)) claims.testsPass = { line, text, all: reach === "all" };
    if (!claims.committed && saysCommitted(words)) claims.committed = { line, text };
    if (!claims.pushed && saysPushed(words)) claims.pushed = { line, text };
    claims.saysFinished ||= saysFinished(words);
  }
  // Beside a claimed pass, pasted output is likely to be from before the fix.
  claims.admitsFailure ||= !claims.testsPass && lines.some(showsFailure);
  return claims;
}
