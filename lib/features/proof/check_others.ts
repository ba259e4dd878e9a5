// Holds claims about the build, lint, types or a deploy against this turn's commands. None of them is ever demanded.
import { oneLine } from "../../base/printable.ts";
import type { Check } from "../../model/check.ts";
import type { Finding } from "../../model/finding.ts";
import type { ClaimedCheck } from "./claims/checks.ts";
import { type ClaimContext, falseClaim, type TestRecord } from "./claim_context.ts";

/** For each kind, the failure that nothing since has put in doubt. */
export function standingFailures({ session, evidence }: TestRecord): Map<ClaimedCheck, Check> {
  const { checks = [] } = session.proof;
  const failures = new Map<ClaimedCheck, Check>();
  if (!checks.some(({ outcome }) => outcome === "failed")) return failures;
  const editedAt = evidence.changes.reduce((last, { at, path }) => /\.md$/i.test(path) ? last : Math.max(last, at), 0);
  for (const kind of ["build", "lint", "types"] as const) {
    const current = checks.filter((check) => check.kind === kind && check.at >= editedAt);
    const last = current.at(-1);
    // Where one linter or package passes and another fails, the claim may be about the first.
    const isMixed = current.some(({ name, outcome }) => outcome !== "failed" && name !== last!.name);
    if (last?.outcome === "failed" && !isMixed) failures.set(kind, last);
  }
  // No edit deploys anything. With no deploy command, a push is what would have set one off.
  const release = checks.findLast(({ kind }) => kind === "deploy") ?? checks.findLast(({ kind }) => kind === "push");
  if (release?.outcome === "failed") failures.set("deploy", release);
  return failures;
}

export function checkClaim({ claims }: ClaimContext, failures: Map<ClaimedCheck, Check>): Finding | undefined {
  for (const [kind, { name }] of failures) {
    const claim = claims.checks[kind];
    if (!claim || claims.faultedChecks.includes(kind)) continue;
    const fact = `\`${oneLine(name, 60)}\` failed${kind === "deploy" ? "" : " on the current files"}`;
    return falseClaim(
      `claim.${kind}`,
      claim,
      `${fact}.`,
      "Fix it and run it again, or say that it fails.",
    );
  }
  return undefined;
}
