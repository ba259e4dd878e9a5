import { messageOf } from "../base/errors.ts";
import type { Config } from "../config/config.ts";
import { judgeEdit } from "../features/guard/judge_edit.ts";
import { localGuardEnv, type SessionKnowledge } from "../features/guard/local_env.ts";
import type { GuardFinding } from "../features/guard/rule.ts";
import type { EventOf } from "../model/event.ts";
import type { HookContext } from "./context.ts";
import type { Inspection } from "./inspect_call.ts";

export interface Guarded {
  /** It found harm, or a rule asked something that only the session's record can tell. */
  needsSession: boolean;
  /** With no knowledge of the session, nothing is taken for the agent's own. */
  harms(session?: SessionKnowledge): GuardFinding[];
}

/** Judges a call without the store first, which settles nearly all of them. The rules for commands load only for one. */
export async function guardCall(
  { adapter, env, event: { call: { name, tool }, addedDirs = [] }, internalErrors }: HookContext<EventOf<"tool-start">>,
  { script }: Inspection,
  root: string,
  config: Config["guard"],
): Promise<Guarded> {
  let known: SessionKnowledge | undefined;
  let wasAsked = false;
  const guardEnv = localGuardEnv({
    root,
    env,
    writeRoots: config.writeRoots,
    addedDirs,
    scratch: adapter.scratchDirs(env),
    session: () => (wasAsked = true, known),
  });
  const commands = tool.kind === "shell" ? await import("../features/guard/judge_command.ts") : undefined;
  const onError = (error: unknown): void => void internalErrors.add(`A guard rule failed: ${messageOf(error)}.`);
  const judge = (): GuardFinding[] =>
    tool.kind === "shell"
      ? commands!.judgeCommand(tool.command, script!, guardEnv, config, onError)
      : tool.kind === "edit"
      ? judgeEdit(name, tool, guardEnv, config)
      : [];
  const first = judge();
  return {
    needsSession: wasAsked || first.length > 0,
    harms(session) {
      known = session;
      return wasAsked && session ? judge() : first;
    },
  };
}
