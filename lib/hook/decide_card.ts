import { enforces } from "./enforces.ts";
import type { EventOf } from "../model/event.ts";
import type { Fault } from "./gate.ts";
import type { Draft } from "./part.ts";
import type { Verdict } from "../model/verdict.ts";

/** A faulty card goes back once, before the user sees it. The next one is shown as it is. */
export function decideCard(draft: Draft<EventOf<"tool-start">>, faults: Fault[], canBlock: boolean): Verdict {
  const { event: { call, agentId }, session: { turn } } = draft;
  if (call.tool.kind !== "picker" || agentId) return {};
  if (faults.length > 0 && canBlock && !turn.card.sentBack && enforces(draft, "report")) {
    turn.card.sentBack = true;
    const list = faults.map(({ message }) => `- ${message}`).join("\n");
    return { decision: { kind: "deny", reason: `The user has not seen this card. Mend it and ask again:\n${list}` } };
  }
  turn.card = { sentBack: false, callId: call.id };
  return {};
}
