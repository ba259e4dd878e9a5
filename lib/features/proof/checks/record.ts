// Follows each build, linter, type check, deploy and push of a turn from its start to its result.
import type { Check, Signs } from "../../../model/check.ts";
import type { ToolResult } from "../../../model/event.ts";
import type { Step } from "../../../model/occurrence.ts";
import type { ProofState } from "../../../model/proof.ts";
import { signsIn } from "./signs.ts";

const MAX_CHECKS = 40;
const MAX_HASHES = 200;

export function recordChecks(proof: ProofState, { event, at, denied, ...step }: Step): ProofState {
  const { checks = [], hashes = [] } = proof;
  if (event.kind === "tool-start" && step.checks && !denied) {
    const started = step.checks.map((plan): Check => ({ ...plan, callId: event.call.id, at, outcome: "unknown" }));
    return { ...proof, checks: [...checks, ...started].slice(-MAX_CHECKS) };
  }
  if (event.kind !== "tool-end") return proof;
  const own = checks.filter(({ callId }) => callId === event.call.id);
  if (own.length === 0) return proof;
  const signs = step.signs ?? signsIn(event.result.output);
  const printed = own.some(({ kind }) => kind === "history" || kind === "commit" || kind === "push")
    ? signs.hashes
    : [];
  return {
    ...proof,
    checks: checks.flatMap((check) =>
      !own.includes(check) ? [check] : check.kind === "history" ? [] : [{
        ...check,
        at,
        outcome: outcomeOf(check, event.result, signs),
        warned: check.kind === "lint" ? signs.warned : undefined,
        taskId: event.result.taskId,
      }]
    ),
    hashes: [...hashes.filter((hash) => !printed.includes(hash)), ...printed].slice(-MAX_HASHES),
  };
}

function outcomeOf({ kind, passShows, failureShows }: Check, { status }: ToolResult, signs: Signs): Check["outcome"] {
  // A script may print its errors and still exit 0.
  if (status === "ok" && passShows && !(failureShows && signs.failures.includes(kind))) return "passed";
  return (status === "failed" && failureShows) || signs.failures.includes(kind) ? "failed" : "unknown";
}
