// What a tool call is about to do, as far as its own text tells.
import type { Config } from "../config/config.ts";
import type { TestRun } from "../features/proof/runs/recognise.ts";
import { type EventOf, promptMark } from "../model/event.ts";
import { fileMark } from "../model/guard.ts";
import type { Occurrence } from "../model/occurrence.ts";
import type { RunPlan } from "../model/run.ts";
import type { Script } from "../shell/model.ts";
import type { HookContext } from "./context.ts";
import { toolFootprint } from "./occurrence.ts";

export interface Inspection extends Pick<Occurrence, "footprint" | "checks" | "reads" | "relay"> {
  script?: Script;
  /** Every program in it is known to change nothing. */
  onlyReads?: boolean;
  run?: TestRun;
  plan?: RunPlan;
  /** Set when it runs `handback status`. */
  status?: { task?: string };
}

export type CallContext = Pick<
  HookContext<EventOf<"tool-start" | "tool-end">>,
  "adapter" | "event" | "env" | "internalErrors"
>;

export async function inspectCall(context: CallContext, root: string, config: Config): Promise<Inspection> {
  const { tool } = context.event.call;
  if (tool.kind === "shell") return (await import("./inspect_command.ts")).inspectCommand(context, tool, root, config);
  const relays = tool.kind === "inert" ? tool.relays : undefined;
  return {
    footprint: toolFootprint(context, tool, root),
    reads: ("paths" in tool ? tool.paths : tool.kind === "inert" ? tool.reads : undefined)?.map(fileMark),
    relay: relays && { to: relays.to, mark: promptMark(relays.text) },
  };
}
