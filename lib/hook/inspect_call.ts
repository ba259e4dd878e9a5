// What a tool call is about to do, as far as its own text tells.
import type { Config } from "../config/config.ts";
import type { TestRun } from "../features/proof/runs/recognise.ts";
import type { CheckPlan } from "../model/check.ts";
import type { EventOf } from "../model/event.ts";
import type { RunPlan } from "../model/run.ts";
import type { Footprint } from "../model/workspace.ts";
import type { Script } from "../shell/model.ts";
import type { HookContext } from "./context.ts";
import { toolFootprint } from "./occurrence.ts";

export interface Inspection {
  footprint?: Footprint;
  script?: Script;
  /** Every program in it is known to change nothing. */
  onlyReads?: boolean;
  run?: TestRun;
  plan?: RunPlan;
  checks?: CheckPlan[];
  /** Set when it runs `handback status`. */
  status?: { task?: string };
}

export type CallContext = Pick<
  HookContext<EventOf<"tool-start" | "tool-end">>,
  "adapter" | "event" | "env" | "internalErrors"
>;

export async function inspectCall(context: CallContext, root: string, config: Config): Promise<Inspection> {
  const { tool } = context.event.call;
  if (tool.kind !== "shell") return { footprint: toolFootprint(context, tool, root) };
  return (await import("./inspect_command.ts")).inspectCommand(context, tool, root, config);
}
