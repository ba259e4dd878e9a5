import type { OwedItem } from "../model/attention.ts";
import type { Change } from "../model/workspace.ts";
import { shortIdsIn } from "../store/short_ids.ts";
import { changesAfter } from "../workspace/changes.ts";
import { type EventContext, isolatedAsync } from "./context.ts";
import type { SessionHandle } from "./session.ts";

/** The notice of uncommitted work that the turn has destroyed since its last stop, if it has. */
export async function lossesOf(
  context: EventContext,
  { store, session }: SessionHandle,
  changes: Change[],
): Promise<Omit<OwedItem, "id">[]> {
  const recent = changesAfter(changes, session.turn.judgedScan);
  if (!recent.some(({ owner, othersWorkOver }) => owner === "own" && othersWorkOver)) return [];
  return await isolatedAsync(context, "search for lost work", async () => {
    const { findLosses } = await import("../workspace/losses.ts");
    const losses = findLosses(recent, store.dir, session.turn.startedAt, context.env);
    if (losses.length === 0) return [];
    const { lossNotice } = await import("../features/attention/loss_notice.ts");
    return [lossNotice(losses, session, shortIdsIn(store).get(session.id)!)];
  }) ?? [];
}
