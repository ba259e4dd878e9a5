import { protectedParts } from "../../adapters/hosts.ts";
import { messageOf } from "../base/errors.ts";
import type { Config } from "../config/config.ts";
import { judgeEdit, judgeRelay } from "../features/guard/judge_edit.ts";
import type { SessionKnowledge } from "../features/guard/guard_env.ts";
import type { GuardFinding } from "../features/guard/rule.ts";
import type { EventOf } from "../model/event.ts";
import type { CallContext } from "./context.ts";
import type { Inspection } from "./inspection.ts";

export interface Guarded {
  /** It found harm, or a rule asked something that only the session's record can tell. */
  needsSession: boolean;
  /** It may drop content that git does not have. */
  discards: boolean;
  /** With no knowledge of the session, nothing is taken for the agent's own. */
  harms(session?: SessionKnowledge): GuardFinding[];
}

/** Judges a call without the store first, which settles nearly all of them. The rules for commands load only for one. */
export async function guardCall(
  { event, files, internalErrors }: CallContext<EventOf<"tool-start">>,
  { script: parsed }: Inspection,
  root: string,
  config: Config["guard"],
): Promise<Guarded> {
  const { call: { name, tool }, addedDirs = [], cwd } = event;
  let known: SessionKnowledge | undefined;
  const asked = new Set<keyof SessionKnowledge>();
  const guardEnv = await files.guardEnv({
    root,
    hosts: protectedParts,
    writeRoots: config.writeRoots,
    addedDirs,
    session: (topic) => (asked.add(topic), known?.[topic]),
  });
  const command = "command" in tool ? tool.command : undefined;
  const edit = tool.kind === "edit" ? tool : tool.kind === "other" ? tool.edit : undefined;
  const relay = tool.kind === "inert" ? tool.relays : undefined;
  let judge = (): GuardFinding[] => edit ? judgeEdit(name, edit, guardEnv, config) : judgeRelay(name, relay!);
  if (command !== undefined) {
    const { judgeCommand } = await import("../features/guard/judge_command.ts");
    const script = parsed ??
      (await import("../shell/parse.ts")).parseCommand(command, "bash", guardEnv, cwd, { wrappers: config.wrappers });
    const onError = (error: unknown): void => void internalErrors.add(`A guard rule failed: ${messageOf(error)}.`);
    judge = () => judgeCommand(command, script, guardEnv, config, onError);
  }
  const first = judge();
  return {
    needsSession: asked.size > 0 || first.length > 0,
    discards: !relay && (asked.has("isOwnWork") || first.length > 0),
    harms(session) {
      known = session;
      return asked.size > 0 && session ? judge() : first;
    },
  };
}
