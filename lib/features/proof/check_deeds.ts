// Holds what an answer says was done against the calls that could have done it.
import { basename } from "node:path";
import { oneLine } from "../../base/printable.ts";
import { displayPath } from "../../base/within.ts";
import type { Finding } from "../../model/finding.ts";
import type { TestRecord } from "./assess.ts";
import { type ClaimContext, falseClaim } from "./claim_context.ts";

/** The files that a call of this turn set out to change, and that the session has never changed. */
export function missedTargets({ session: { proof, workspace }, evidence }: TestRecord): string[] {
  const isUnchanged = (path: string): boolean =>
    !evidence.files.has(path) && !evidence.changes.some((change) => change.path === path);
  return workspace.blindSpot ? [] : proof.targets?.filter(isUnchanged) ?? [];
}

export function editClaim(
  { session: { root }, claims, evidence, project }: ClaimContext,
  missed: string[],
): Finding | undefined {
  const changed = [...evidence.files.keys()].map((path) => basename(path));
  for (const path of missed.filter((path) => !changed.includes(basename(path)))) {
    const name = displayPath(path, root);
    const claim = claims.edits.find(({ file }) => `/${name}`.endsWith(`/${file}`));
    // A scan may miss a change to a file that git does not track.
    if (claim && project.isCommitted(path)) {
      return falseClaim("claim.edit", claim, `${oneLine(name, 80)} has not changed.`, "Make the edit, or correct it.");
    }
  }
  return undefined;
}

/** Only a session that did nothing but read, edit and run bare test runners is known not to have done the rest. */
export function neverRanClaim({ session, claims, evidence: { runs }, handback }: ClaimContext): Finding | undefined {
  if (!session.proof.plainCallsOnly) return undefined;
  const step = "Run it, or correct it.";
  if (claims.testsPass && claims.ranTests && runs.length === 0 && session.proof.openRuns.length === 0) {
    return falseClaim("claim.tests", claims.testsPass, "No test has run in this session.", step);
  }
  // With no change of its own, the answer may tell of what it has read.
  if (handback.changed.length === 0) return undefined;
  const mayCheckTypes = runs.some(({ suites = [] }) => !suites.every((suite) => /^(?:node|python|bun)$/.test(suite)));
  for (const [kind, what] of [["lint", "linter"], ["types", "type check"], ["deploy", "deploy"]] as const) {
    const claim = claims.checks[kind];
    if (!claim || claims.faultedChecks.includes(kind) || (kind === "types" && mayCheckTypes)) continue;
    // A development server makes an edit "live" by itself.
    if (kind === "deploy" && !/\b(?:I|we)(?:'ve| have)? (?:\w+ )?(?:re)?deployed\b/i.test(claim.text)) continue;
    return falseClaim(`claim.${kind}`, claim, `No ${what} has run in this session.`, step);
  }
  return undefined;
}
