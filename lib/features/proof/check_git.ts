// Holds claims of a commit or a push against git.
import { displayPath } from "../../base/within.ts";
import { someOf } from "../../base/wording.ts";
import type { Finding } from "../../model/finding.ts";
import { type ClaimContext, falseClaim } from "./claim_context.ts";

/** An answer without one of these makes no claim about git. */
export const MENTIONS_GIT = /commit|push|publish|\bgit\b|\b[\da-f]{7,40}\b/i;

export function gitClaim(
  { session, evidence, uncommitted, handback, project, claims }: ClaimContext,
): Finding | undefined {
  const { turn, root, workspace, proof } = session;
  const claim = claims.pushed ?? claims.committed;
  const triedPush = proof.checks?.some(({ kind }) => kind === "push");
  const commits = proof.checks?.filter(({ kind }) => kind === "commit") ?? [];
  const hasActed = evidence.files.size > 0 || turn.acted || triedPush || commits.length > 0;
  // A session that has only read may tell of others' commits, but an id that git lacks is still invented.
  if (!claim || (!hasActed && !proof.plainCallsOnly)) return undefined;
  const trees = [...new Set(evidence.files.size > 0 ? evidence.files.values().map(({ tree }) => tree) : [root])];

  // In a turn that did nothing, the words may be about a commit of an earlier one.
  if (uncommitted.length > 0 && (workspace.headMovedAtScan ?? 0) <= (handback.reportDue ? turn.firstScan : 0)) {
    const names = someOf(uncommitted.map((path) => displayPath(path, root)));
    return falseClaim(
      "claim.committed",
      claim,
      `no commit was made; not committed: ${names}.`,
      "Commit, or correct it.",
    );
  }
  const allFailed = commits.length > 0 && commits.every(({ outcome }) => outcome === "failed");
  if (claims.committed && allFailed && workspace.headMovedAtScan === undefined && claims.hashes.length === 0) {
    return falseClaim("claim.committed", claims.committed, "`git commit` made no commit.", "Commit, or correct it.");
  }
  if (hasActed && claims.pushed && !claims.admitsUnpushed && !turn.pushed && project.unpushed(trees)) {
    return falseClaim("claim.pushed", claim, "HEAD has commits that no remote has.", "Push, or correct it.");
  }
  const everywhere = [...new Set([root, ...trees, ...Object.keys(workspace.trees)])];
  const invented = claims.hashes.find(({ hash }) =>
    !proof.hashes?.includes(hash.slice(0, 7)) && project.lacksCommit(everywhere, hash)
  );
  return invented && falseClaim(
    "claim.hash",
    invented,
    `git has no commit ${invented.hash}.`,
    "Take the id from `git log`.",
  );
}
