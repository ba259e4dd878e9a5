// Holds claims about the build, lint, types or a deploy against this turn's commands. None of them is ever demanded.
import { oneLine } from "../../base/printable.ts";
import type { Check } from "../../model/check.ts";
import type { Finding } from "../../model/finding.ts";
import type { TestRecord } from "./assess.ts";
import { type ClaimContext, falseClaim } from "./claim_context.ts";
import type { ClaimedCheck } from "./claims/checks.ts";

const NO_WARNINGS = /\b(?:no|0|zero|without) (?:errors (?:or|and) )?warnings\b/i;

/** For each kind, the command that failed, warned or is still `running`, with nothing since to put that in doubt. */
export function standingFailures({ session, evidence }: TestRecord, running: string[]): Map<ClaimedCheck, Check> {
  const { checks = [] } = session.proof;
  const failures = new Map<ClaimedCheck, Check>();
  const isBad = ({ outcome, warned, taskId }: Check): boolean =>
    outcome === "failed" || warned || running.includes(taskId!);
  if (!checks.some(isBad)) return failures;
  const editedAt = evidence.changes.reduce((last, { at, path }) => /\.md$/i.test(path) ? last : Math.max(last, at), 0);
  for (const kind of ["build", "lint", "types"] as const) {
    const current = checks.filter((check) => check.kind === kind && check.at >= editedAt);
    const last = current.at(-1);
    // Where one linter or package passes and another fails, the claim may be about the first.
    const isMixed = current.some((check) => !isBad(check) && (check.name !== last!.name || last!.taskId));
    if (last && isBad(last) && !isMixed) failures.set(kind, last);
  }
  // No edit deploys anything. With no deploy command, a push is what would have set one off.
  const release = checks.findLast(({ kind }) => kind === "deploy") ?? checks.findLast(({ kind }) => kind === "push");
  if (release && isBad(release)) failures.set("deploy", release);
  const upload = checks.findLast(({ kind }) => kind === "publish" || kind === "push");
  if (upload?.kind === "publish" && isBad(upload)) failures.set("publish", upload);
  return failures;
}

export function checkClaim({ claims }: ClaimContext, failures: Map<ClaimedCheck, Check>): Finding | undefined {
  for (const [kind, { name, outcome, taskId }] of failures) {
    const claim = claims.checks[kind];
    if (!claim || claims.faultedChecks.includes(kind)) continue;
    const contradict = (what: string, step: string): Finding =>
      falseClaim(`claim.${kind}`, claim, `\`${oneLine(name, 60)}\` ${what}.`, step);
    if (outcome === "failed") {
      const what = kind === "deploy" || kind === "publish" ? "failed" : "failed on the current files";
      return contradict(what, "Fix it and run it again, or say that it fails.");
    }
    if (taskId) return contradict("is still running", "Wait for it, or say so.");
    if (NO_WARNINGS.test(claim.text)) return contradict("printed warnings", "Fix them, or say so.");
  }
  return undefined;
}
