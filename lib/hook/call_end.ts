import type { EventContext } from "../engine/context.ts";
import { toolFootprint } from "../engine/occurrence.ts";
import type { EventOf } from "../model/event.ts";
import type { Verdict } from "../model/verdict.ts";
import { lastNote, writeDown } from "./journal.ts";

/** The end of an ordinary call is only written down. */
export async function serveCallEnd(context: EventContext<EventOf<"tool-end">>, stateDir: string): Promise<Verdict> {
  const { call: { id, tool }, result } = context.event;
  const start = lastNote(context, stateDir, id);
  if (start && !start.needsStore && tool.kind !== "question") {
    const signs = start.occurrence?.checks &&
      (await import("../features/proof/checks/signs.ts")).signsIn(result.output);
    const footprint = tool.kind === "edit"
      ? toolFootprint(context.files, tool, start.root)
      : start.occurrence?.footprint;
    if (writeDown(context, stateDir, start, { footprint, signs })) return {};
  }
  return (await import("./with_store.ts")).serveWithStore(context, stateDir);
}
