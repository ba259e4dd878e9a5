import { protectedParts } from "../../adapters/hosts.ts";
import { messageOf } from "../base/errors.ts";
import { oneLine } from "../base/printable.ts";
import type { LoadedConfig } from "../config/config.ts";
import { isDisabled } from "../features/guard/disabled.ts";
import { judgeEdit, judgeRelay } from "../features/guard/judge_edit.ts";
import type { SessionKnowledge } from "../features/guard/guard_env.ts";
import type { GuardFinding } from "../features/guard/rule.ts";
import type { EventOf } from "../model/event.ts";
import { type CallContext, isolatedAsync } from "./context.ts";
import { leaksOf } from "./guard_leaks.ts";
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
  context: CallContext<EventOf<"tool-start">>,
  { script: parsed, footprint }: Inspection,
  root: string,
  { config: { guard: config, secrets }, locks }: LoadedConfig,
): Promise<Guarded> {
  const { event, files, internalErrors } = context;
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
  let judge = (): GuardFinding[] =>
    edit ? judgeEdit(name, edit, guardEnv, config) : relay ? judgeRelay(name, relay) : [];
  let script = parsed;
  if (command !== undefined) {
    const { judgeCommand } = await import("../features/guard/judge_command.ts");
    const read = script ??= (await import("../shell/parse.ts")).parseCommand(command, "bash", guardEnv, cwd, {
      wrappers: config.wrappers,
    });
    const onError = (error: unknown): void => void internalErrors.add(`A guard rule failed: ${messageOf(error)}.`);
    judge = () => judgeCommand(command, read, guardEnv, config, onError);
  }
  const leaks = secrets.mode === "mask"
    ? await isolatedAsync(
      context,
      "search for secrets",
      () => leaksOf(context, { script, edit }, guardEnv, secrets.ignore),
    ) ?? []
    : [];
  const locking = locks && footprint?.paths.length ? await import("../features/guard/locks.ts") : undefined;
  const locked = locking?.lockedTargets(footprint!, await locking.lockedSince(locks!), guardEnv) ?? [];
  const judgeAll = (): GuardFinding[] => {
    const found = [...judge(), ...leaks.filter(({ rule }) => !isDisabled(rule, config))];
    if (locked.length === 0) return found;
    asked.add("toRestore");
    const toRestore = known?.toRestore() ?? [];
    const closed = locked.filter((path) => !toRestore.includes(path));
    const part = oneLine(command ?? `${name} ${locked.join(" ")}`, 200);
    if (closed.length > 0) return [{ rule: "lock.change", part, ...locking!.lockHarm(closed, root) }, ...found];
    // To put a file back, the agent must write over it.
    return footprint!.paths.length === locked.length ? found.filter(({ rule }) => rule !== "files.overwrite") : found;
  };
  const first = judgeAll();
  return {
    needsSession: asked.size > 0 || first.length > 0,
    discards: !relay && (asked.has("isOwnWork") || first.length > 0),
    harms(session) {
      known = session;
      return asked.size > 0 && session ? judgeAll() : first;
    },
  };
}
