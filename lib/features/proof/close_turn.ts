// What the user should not take on trust, once a stop stands.
import { memo } from "../../base/memo.ts";
import type { Env } from "../../base/paths.ts";
import { displayPath } from "../../base/within.ts";
import { someOf } from "../../base/wording.ts";
import { readObjects } from "../../git/history.ts";
import { type Content, hasBytes, sameContent } from "../../model/content.ts";
import type { Finding } from "../../model/finding.ts";
import type { ProofState } from "../../model/proof.ts";
import { localShellEnv } from "../../shell/local_env.ts";
import type { Handback } from "../../turn/handback.ts";
import { changesAfter, ownNetChanges } from "../../workspace/changes.ts";
import { assess } from "./assess.ts";
import { isProofDue, type TestRecord } from "./check.ts";
import { concernsTests, weakenings } from "./weakened.ts";

const MAX_TEST_FILES = 100;

export interface Closing {
  weakened: string[];
  toUser: string[];
}

export function closeTurn({ changed }: Handback, record: TestRecord, findings: Finding[], env: Env): Closing {
  const { session: { turn, proof: { note } }, evidence, project } = record;
  const tests = assess(evidence, project, "user");
  const { state, blindSpot } = tests;
  const weakened = findWeakenings(record, env);
  const unproven = (state === "unverified" || state === "failed") &&
    (isProofDue(changed, tests) || (blindSpot !== undefined && blindSpot.scan > turn.judgedScan));
  const claims = findings.filter((finding) => finding.falseClaim).map(({ rule }) => rule.replace("claim.", ""));
  const toUser = [
    unproven && `Tests ${state}. ${note}`,
    claims.length > 0 && `The record contradicts what the answer claims (${claims.join(", ")}).`,
    weakened.length > 0 && `Tests ${state}, but this turn weakened them: ${someOf(weakened, 5)}.`,
  ].filter((text) => text !== false);
  return { weakened, toUser };
}

export function withWeakened(proof: ProofState, { weakened }: Closing): ProofState {
  return { ...proof, weakened: [...new Set([...proof.weakened, ...weakened])] };
}

function findWeakenings({ session: { root, turn }, evidence: { changes, files } }: TestRecord, env: Env): string[] {
  const changed = ownNetChanges(changesAfter(changes, turn.judgedScan));
  const tests = changed.filter(({ path, tree }) => concernsTests(displayPath(path, tree))).slice(0, MAX_TEST_FILES);
  const idsOf = (...contents: Content[]): string[] => contents.filter(hasBytes).map(({ id }) => id);
  const objectsOf = memo((tree: string) => {
    const inTree = tests.filter((change) => change.tree === tree);
    return readObjects(tree, inTree.flatMap(({ path, before }) => idsOf(before, files.get(path)!.origin)), env);
  });
  return tests.flatMap(({ path, tree, before, after }) => {
    // A test file that was only moved is not deleted.
    if (after.kind === "absent" && changed.some((other) => sameContent(other.after, before))) return [];
    // Git has only what was committed. For an uncommitted version, the one that the session found stands in.
    const old = before.kind === "absent"
      ? undefined
      : idsOf(before, files.get(path)!.origin).map((id) => objectsOf(tree).get(id)).find(Boolean)?.toString();
    const text = localShellEnv(env).read(path);
    if ((before.kind !== "absent" && old === undefined) || (after.kind !== "absent" && text === undefined)) return [];
    const name = displayPath(path, root);
    return weakenings(name, old, text).map((what) => `${name} ${what}`);
  });
}
