import type { Part, Surroundings } from "../../hook/part.ts";
import { stateDir } from "../../base/paths.ts";
import { oneLine } from "../../base/printable.ts";
import { footerOf } from "./footer.ts";
import { writeSnapshot } from "./snapshot.ts";

/** Sees the agent's `handback status` coming, and does for it what the host's sandbox may not let it do. */
export function statusPart({ adapter, env, key, now }: Surroundings, task: string | undefined): Part {
  return {
    name: "status",
    settle({ event, session, onSave }) {
      if (event.agentId) return [];
      if (task) session.presence.task = oneLine(task);
      const share = event.transcript ? adapter.contextUsed?.(event.transcript, event.contextWindow) : undefined;
      session.contextUsed = share === undefined ? undefined : Math.min(100, Math.round(share * 100));
      onSave((store) => store.durable && writeSnapshot(stateDir(env), footerOf(store, { key, session }, now)));
      return [];
    },
  };
}
