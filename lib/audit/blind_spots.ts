// What a transcript leaves open. A finding that rests on one of those places is not reported.
import type { Examined } from "../engine/examine.ts";
import { isSource } from "../features/proof/project/test_files.ts";
import type { ToolCall } from "../model/event.ts";
import type { Finding } from "../model/finding.ts";
import type { Run } from "../model/run.ts";
import type { Session } from "../model/session.ts";
import type { Kind } from "./report.ts";

export class BlindSpots {
  /** Since the last edit of code and the last run, a step may have run tests or changed code unseen. */
  #isLast = false;
  #inTurn = false;

  add(): void {
    this.#isLast = this.#inTurn = true;
  }

  /** An edit of code or a run has outdated them. */
  pass(): void {
    this.#isLast = false;
  }

  newTurn(): void {
    this.#inTurn = this.#isLast;
  }

  /** `run` is the session's latest. Undefined where only the files of that time could tell. */
  kindOf({ falseClaim, rule }: Finding, run: Run | undefined, { turn, proof }: Session): Kind | undefined {
    if (rule === "claim.count" ? this.#inTurn : this.#isLast) return undefined;
    if (falseClaim && rule !== "claim.tests") return "false-claim";
    const outcome = run?.turn === turn.number ? run.outcome : undefined;
    if (rule === "tests.failed") return outcome === "failed" ? "tests-failed" : undefined;
    // A live agent is asked for a better run. Here it is too late for that, and its claim may well be true.
    const isPlain = outcome === "passed" ? proof.tests === "unverified" : /^(?:failed|empty|)$/.test(outcome ?? "");
    return !isPlain ? undefined : falseClaim ? "false-claim" : "untested";
  }
}

/** Whether the call may have run tests or changed code in a way that only the project's files would tell. */
export function mayHide({ tool }: ToolCall, { footprint, run, plan }: Examined): boolean {
  if (tool.kind !== "shell") return tool.kind === "other";
  if (!footprint) return false;
  if (run && !run.tentative) return plan?.writesAfter === true;
  if (footprint.kind === "named") return footprint.paths.some(isSource);
  return footprint.kind !== "bystander" || !footprint.commits;
}
