import type { Session } from "../session/session.ts";
import type { Script } from "../shell/model.ts";
import { once } from "../system/memo.ts";
import type { Env } from "../system/paths.ts";
import type { Adapter, Capabilities } from "./adapter.ts";
import type { Event } from "./event.ts";

/** All that a gate can learn of the world. Each fact is worked out when it is first asked for, and only once. */
export interface Facts {
  capabilities(): Capabilities;
  /** The event's shell command, parsed. */
  script(): Script | undefined;
  /** What the agent wrote just before the card that the user answered. */
  textAboveCard(): string | undefined;
}

export async function gatherFacts(adapter: Adapter, event: Event, session: Session, env: Env): Promise<Facts> {
  const tool = event.kind === "tool-start" ? event.call.tool : undefined;
  const shell = tool?.kind === "shell" ? await import("../shell/parse.ts") : undefined;
  return {
    capabilities: once(() => adapter.capabilities(event, env)),
    script: once(() =>
      tool?.kind === "shell"
        ? shell!.parseCommand(tool.command, tool.dialect, shell!.localWorld(env), event.cwd)
        : undefined
    ),
    textAboveCard: once(() => {
      const { answered, callId } = session.turn.card;
      return answered && callId && event.transcript ? adapter.textBeforeCall?.(event.transcript, callId) : undefined;
    }),
  };
}
