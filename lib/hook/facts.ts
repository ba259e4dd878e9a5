import type { Config } from "../config/config.ts";
import type { Footprint } from "../session/footprint.ts";
import type { Session } from "../session/session.ts";
import type { Script } from "../shell/model.ts";
import { once } from "../base/memo.ts";
import type { TestRun } from "../features/proof/runs/recognise.ts";
import type { Capabilities } from "../model/adapter.ts";
import type { Delivery } from "./part.ts";

/** What a gate can learn of the shellEnv. Each fact is worked out when it is first asked for, and only once. */
export interface Facts extends CallFacts {
  capabilities(): Capabilities;
  /** At a prompt: the conversation was compacted during the last turn, and no event said so. */
  wasCompacted(): boolean;
  /** What the agent wrote just before the card that the user answered. */
  textAboveCard(): string | undefined;
}

/** About the event's tool call, the first time that we see it: at its start, or at its end if the start was lost. */
export interface CallFacts {
  script(): Script | undefined;
  /** It is a command whose every program is known to change nothing, here or anywhere. */
  onlyReads(): boolean;
  /** Set when the command runs `handback status`. */
  statusRequest(): { task?: string } | undefined;
  testRun(): TestRun | undefined;
  /** Undefined for a call that changes nothing. */
  footprint(): Footprint | undefined;
}

const NO_CALL: CallFacts = {
  script: () => undefined,
  onlyReads: () => false,
  statusRequest: () => undefined,
  testRun: () => undefined,
  footprint: () => undefined,
};

export async function gatherFacts(delivery: Delivery, session: Session, config: Config): Promise<Facts> {
  const { adapter, event, env } = delivery;
  const lastPromptAt = session.turn.startedAt;
  const isNew = event.kind === "tool-start" ||
    (event.kind === "tool-end" && ![...session.calls, ...session.runs].some(({ callId }) => callId === event.call.id));
  const tool = isNew ? event.call.tool : undefined;
  const callFacts = tool?.kind === "shell"
    ? (await import("../session/shell_facts.ts")).shellFacts(tool, delivery, session.root, config)
    : tool?.kind === "edit"
    ? {
      ...NO_CALL,
      footprint: (await import("../session/edit_footprint.ts")).editFootprint(tool.paths, delivery, session.root),
    }
    : NO_CALL;
  return {
    ...callFacts,
    capabilities: once(() => adapter.capabilities(event, env)),
    wasCompacted: once(() =>
      event.kind === "prompt" && (adapter.compactedAt?.(event.transcript ?? "") ?? 0) > lastPromptAt
    ),
    textAboveCard: once(() => {
      const { answeredAt, callId } = session.turn.card;
      return answeredAt && callId && event.transcript ? adapter.textBeforeCall?.(event.transcript, callId) : undefined;
    }),
  };
}
