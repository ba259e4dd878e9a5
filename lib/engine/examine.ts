// The one way into the guard, for every tool call.
import type { LoadedConfig } from "../config/config.ts";
import type { EventOf } from "../model/event.ts";
import { type CallContext, isolatedAsync } from "./context.ts";
import type { Guarded } from "./guard_call.ts";
import { inspectCall } from "./inspect_call.ts";
import type { Inspection } from "./inspection.ts";

/** All that is known of a call before the store is opened. */
export interface Examined extends Inspection {
  root: string;
  loaded: LoadedConfig;
  /** Undefined for a call in which no rule could find harm. */
  guarded?: Guarded;
}

export async function examine(
  context: CallContext<EventOf<"tool-start">>,
  root: string,
  loaded: LoadedConfig,
): Promise<Examined> {
  const { tool } = context.event.call;
  const { guard, secrets } = loaded.config;
  const inspection = await inspectCall(context, root, loaded.config);
  const mayHarm = tool.kind === "shell"
    ? guard.rules.length > 0 || !inspection.onlyReads
    : tool.kind === "other"
    ? tool.command ?? tool.edit
    : tool.kind === "edit" || inspection.relay;
  const { adapter, event } = context;
  const mayPrint = secrets.mode === "mask" &&
    (adapter?.replacesOutput(event) === false || (adapter?.showsFailures && inspection.mayPrintSecret));
  const guarded = (mayHarm || mayPrint || (loaded.locks && inspection.footprint)) && guard.mode !== "off"
    ? await isolatedAsync(
      context,
      "guard",
      async () => (await import("./guard_call.ts")).guardCall(context, inspection, root, loaded),
    )
    : undefined;
  return { ...inspection, root, loaded, guarded };
}
