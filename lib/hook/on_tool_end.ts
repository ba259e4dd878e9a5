import type { EventOf } from "../model/event.ts";
import type { Verdict } from "../model/verdict.ts";
import { appendToJournal, lastLineOf } from "../store/journal.ts";
import type { HookContext } from "./context.ts";
import { occurrenceOf, toolFootprint, withoutTexts } from "./occurrence.ts";

/** The end of an ordinary call is only written down. */
export async function onToolEnd(context: HookContext<EventOf<"tool-end">>): Promise<Verdict> {
  const { stateDir, host, event: { sessionId: session, call } } = context;
  const start = lastLineOf(stateDir, host, session, call.id);
  if (start && !start.needsStore && call.tool.kind !== "question") {
    const { root, alone, config, copies } = start;
    const signs = start.occurrence?.checks &&
      (await import("../features/proof/checks/signs.ts")).signsIn(context.event.result.output);
    const footprint = call.tool.kind === "edit" ? toolFootprint(context, call.tool, root) : start.occurrence?.footprint;
    const occurrence = withoutTexts(occurrenceOf(context, { footprint, signs }, copies));
    if (appendToJournal(stateDir, { host, session, root, alone, config, copies, occurrence })) return {};
  }
  return (await import("./settle_call.ts")).settleCall(context);
}
