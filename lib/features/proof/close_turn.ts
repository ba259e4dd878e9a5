// What the user should not take on trust, once a stop stands.
import { displayPath } from "../../base/within.ts";
import { someOf } from "../../base/wording.ts";
import { sameContent } from "../../model/content.ts";
import type { Finding } from "../../model/finding.ts";
import type { ProofState } from "../../model/proof.ts";
import type { Handback } from "../../turn/handback.ts";
import { changesAfter, ownNetChanges } from "../../workspace/changes.ts";
import { assess, type TestRecord } from "./assess.ts";
import { needsRun } from "./needs_run.ts";
import { isTestFile } from "./project/test_files.ts";
import { changedExpectations, concernsTests, standsInForRunner, weakenings } from "./weakened.ts";

const MAX_TEST_FILES = 100;

export interface Closing {
  weakened: string[];
  toUser: string[];
}

export function closeTurn({ changed }: Handback, record: TestRecord, findings: Finding[]): Closing {
  const { session: { turn, proof: { note } }, evidence, project } = record;
  const tests = assess(evidence, project);
  const { state, blindSpot } = tests;
  const weakened = findWeakenings(record);
  const unproven = (state === "unverified" || state === "failed") &&
    (!new Set(changed).isDisjointFrom(new Set(tests.needing)) ||
      (blindSpot !== undefined && blindSpot.scan > turn.judgedScan));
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

function findWeakenings(record: TestRecord): string[] {
  const { session: { root, turn }, evidence: { changes, files }, project } = record;
  // Git ignores the folders in which runners are installed.
  const changed = ownNetChanges(changesAfter(changes, turn.judgedScan), true)
    .filter(({ path, tree, ignored }) => !ignored || standsInForRunner(displayPath(path, tree)));
  const tests = changed.filter(({ path, tree }) => concernsTests(displayPath(path, tree))).slice(0, MAX_TEST_FILES);
  if (tests.length === 0) return [];
  const textOf = project.texts(tests);
  return tests.flatMap((change) => {
    const { path, before, after } = change;
    // A test file that was only moved is not deleted.
    if (after.kind === "absent" && changed.some((other) => sameContent(other.after, before))) return [];
    // With no checkpoint of an uncommitted version, the one that the session found stands in.
    const [old, text] = [
      textOf(change, before) ?? textOf(change, files.get(path)?.origin ?? before),
      textOf(change, after),
    ];
    if (old === undefined || text === undefined) return [];
    const name = displayPath(path, root);
    const found = weakenings(
      name,
      before.kind === "absent" ? undefined : old,
      after.kind === "absent" ? undefined : text,
    );
    if (found.length === 0 && changedExpectations(old, text) && failedAsFound(path, record)) {
      found.push("changed what a failing test expects, and no other code changed");
    }
    return found.map((what) => `${name} ${what}`);
  });
}

/** Whether tests failed before the turn changed this file, in a session that has changed nothing but tests. */
function failedAsFound(
  path: string,
  { session: { turn }, evidence: { changes, files, runs }, project }: TestRecord,
): boolean {
  const first = changes.find((change) => change.path === path && change.scan > turn.judgedScan)!;
  return files.get(path)!.origin.kind !== "absent" &&
    runs.some((run) => run.outcome === "failed" && run.turn === turn.number && run.scan < first.scan) &&
    [...files].every(([other, file]) =>
      isTestFile(displayPath(other, file.tree)) || !needsRun(other, file, project.ignores)
    );
}
