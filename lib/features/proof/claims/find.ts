// What a report says about tests, commits and pushes. A wrong claim and a missed admission both block an honest turn,
// so claims are read narrowly and admissions widely.
import type { Line } from "../../../turn/answer/lines.ts";
import { admitsFailure, admitsNotRun, showsFailure } from "./admissions.ts";
import { checksClaimed, checksFaulted, type ClaimedCheck } from "./checks.ts";
import { asksUser, saysFinished } from "./closing.ts";
import { clausesStating } from "./grammar.ts";
import { hashesClaimed, saysCommitted, saysPushed, saysUnpushed } from "./git.ts";
import { countClaimed, isWholeSuiteNamed, passClaimed } from "./passes.ts";
import { sentencesOf } from "./sentences.ts";

export interface Claim {
  line: number;
  /** The sentence that makes it. */
  text: string;
}

export interface Claims {
  /** `all`: the whole suite is claimed. `counted`: only by a number, as in "all 6 tests". */
  testsPass?: Claim & { all: boolean; counted: boolean };
  testCounts: (Claim & { count: number })[];
  /** The ids that it gives for its own commits and pushes. */
  hashes: (Claim & { hash: string })[];
  checks: Partial<Record<ClaimedCheck, Claim>>;
  /** The checks that it reports trouble with. */
  faultedChecks: ClaimedCheck[];
  committed?: Claim;
  pushed?: Claim;
  /** It says that some of the work has not been pushed. */
  admitsUnpushed: boolean;
  /** It says that tests fail now. */
  admitsFailure: boolean;
  /** It says that tests were not run. */
  admitsNotRun: boolean;
  /** It says that the agent itself ran tests. */
  ranTests: boolean;
  /** The files that it says the agent changed, as it names them. */
  edits: (Claim & { file: string })[];
  asksUser: boolean;
  saysFinished: boolean;
}

const RAN_TESTS =
  /(?:^|\b(?:i|we)(?:'ve| have)? )(?:just |also )?(?:re-?)?ran (?:\w+ ){0,3}(?:tests|suite|specs|testcmd)\b/;
const EDITED =
  /(?:^|\bI(?:'ve| have)? )(?:changed|updated|edited|modified|fixed|patched|rewrote|added .{1,60}? to) `?(?:\.\/)?([\w./-]+\.\w+)/i;

export function findClaims(lines: readonly Line[]): Claims {
  const claims: Claims = {
    testCounts: [],
    hashes: [],
    checks: {},
    faultedChecks: [],
    admitsUnpushed: false,
    admitsFailure: false,
    admitsNotRun: false,
    ranTests: false,
    edits: [],
    asksUser: false,
    saysFinished: false,
  };
  const sentences = sentencesOf(lines);
  for (const [index, sentence] of sentences.entries()) {
    const { line, text, plain, words, isQuestion, isPlanned, isVouched } = sentence;
    // "It" and "they" may point to the sentence before.
    const before = sentences[index - 1]?.words ?? "";
    claims.asksUser ||= asksUser(sentence, sentences[index + 1]);
    if (isQuestion) continue;
    claims.admitsFailure ||= admitsFailure(words, before);
    claims.admitsNotRun ||= admitsNotRun(words, before);
    claims.faultedChecks.push(...checksFaulted(words));
    if (isPlanned) continue;
    // "Verified:" over "`npm test`" says what "`npm test` passed" does.
    const stated = isVouched ? words.replace(/^(testcmd|`[^`]*`)(?=\W*$| \()/, "$1 passed") : words;
    const reach = passClaimed(stated, before);
    if (reach) {
      const count = countClaimed(words);
      if (count !== undefined) claims.testCounts.push({ line, text, count });
      const all = reach === "all";
      const pass = { line, text, all, counted: all && count !== undefined && !isWholeSuiteNamed(words) };
      if (!claims.testsPass || breadth(pass) > breadth(claims.testsPass)) claims.testsPass = pass;
    }
    const [committed, pushed] = [saysCommitted(words), saysPushed(words)];
    if (committed) claims.committed ??= { line, text };
    if (pushed) claims.pushed ??= { line, text };
    else claims.admitsUnpushed ||= saysUnpushed(words);
    if (committed || pushed) claims.hashes.push(...hashesClaimed(plain).map((hash) => ({ line, text, hash })));
    for (const kind of checksClaimed(stated)) claims.checks[kind] ??= { line, text };
    claims.ranTests ||= clausesStating(RAN_TESTS, words).length > 0;
    const file = EDITED.exec(plain)?.[1];
    if (file && clausesStating(/^/, words).length > 0) claims.edits.push({ line, text, file });
    claims.saysFinished ||= saysFinished(words);
  }
  // Beside a claimed pass, pasted output is likely to be from before the fix.
  claims.admitsFailure ||= !claims.testsPass && lines.some(showsFailure);
  return claims;
}

function breadth({ all, counted }: { all: boolean; counted: boolean }): number {
  return all ? (counted ? 1 : 2) : 0;
}
