import type { TestRun } from "../features/proof/runs/recognise.ts";
import type { Occurrence } from "../model/occurrence.ts";
import type { RunPlan } from "../model/run.ts";
import type { Script } from "../shell/model.ts";

/** What a tool call is about to do, as far as its own text tells. */
export interface Inspection extends Pick<Occurrence, "footprint" | "job" | "checks" | "reads" | "making" | "relay"> {
  script?: Script;
  /** Every program in it is known to change nothing. */
  onlyReads?: boolean;
  mayPrintSecret?: boolean;
  run?: TestRun;
  plan?: RunPlan;
  /** Set when it runs `handback status`. */
  status?: { task?: string };
}
