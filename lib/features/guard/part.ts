import type { Config } from "../../config/config.ts";
import type { EventOf } from "../../model/event.ts";
import type { Facts } from "../../hook/facts.ts";
import type { Finding } from "../../hook/gate.ts";
import type { Part, Surroundings } from "../../hook/part.ts";
import type { Session } from "../../session/session.ts";
import { once } from "../../base/memo.ts";
import { judgeEdit } from "./judge_edit.ts";
import { localGuardEnv } from "./local_env.ts";
import { ownWork } from "./own_work.ts";
import type { GuardFinding } from "./rule.ts";

/** Judges a tool call before it runs. The rules for commands are loaded only for a command. */
export async function guardPart(
  around: Surroundings,
  event: EventOf<"tool-start">,
  session: Session,
  facts: Facts,
  { guard }: Config,
): Promise<Part> {
  const { adapter, env } = around;
  const { name, tool } = event.call;
  const guardEnv = localGuardEnv({
    root: session.root,
    env,
    writeRoots: guard.writeRoots,
    opened: () => [
      ...session.openFolders,
      ...event.addedDirs ?? [],
      ...session.transcript ? adapter.addedDirs?.(session.transcript) ?? [] : [],
    ],
    scratch: adapter.scratchDirs(env),
    isOwnWork: ownWork(around, session),
    turnStartedAt: session.turn.startedAt,
  });
  const shell = tool.kind === "shell" ? await import("./judge_command.ts") : undefined;
  const harms = once((): GuardFinding[] => {
    if (tool.kind === "shell") return shell!.judgeCommand(tool.command, facts.script()!, guardEnv, guard);
    return tool.kind === "edit" ? judgeEdit(name, tool, guardEnv, guard) : [];
  });
  return { name: "guard", gate: () => harms().map((harm): Finding => ({ kind: "harm", harm })) };
}
