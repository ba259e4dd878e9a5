import type { Config } from "../config/config.ts";
import { type EventOf, promptMark } from "../model/event.ts";
import { fileMark } from "../model/guard.ts";
import type { CallContext } from "./context.ts";
import type { Inspection } from "./inspection.ts";
import { toolFootprint } from "./occurrence.ts";

export async function inspectCall(
  context: CallContext<EventOf<"tool-start" | "tool-end">>,
  root: string,
  config: Config,
): Promise<Inspection> {
  const { tool } = context.event.call;
  if (tool.kind === "shell") return (await import("./inspect_command.ts")).inspectCommand(context, tool, root, config);
  const relays = tool.kind === "inert" ? tool.relays : undefined;
  return {
    footprint: toolFootprint(context.files, tool, root),
    reads: ("paths" in tool ? tool.paths : tool.kind === "inert" ? tool.reads : undefined)?.map(fileMark),
    relay: relays && { to: relays.to, mark: promptMark(relays.text) },
  };
}
