import { protectedParts } from "../../adapters/hosts.ts";
import { messageOf } from "../base/errors.ts";
import type { Config } from "../config/config.ts";
import { isDisabled } from "../features/guard/disabled.ts";
import { judgeEdit, judgeRelay } from "../features/guard/judge_edit.ts";
import type { GuardEnv, SessionKnowledge } from "../features/guard/guard_env.ts";
import type { GuardFinding } from "../features/guard/rule.ts";
import type { Edit, EventOf } from "../model/event.ts";
import type { Script } from "../shell/model.ts";
import { type CallContext, isolatedAsync } from "./context.ts";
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
  { script: parsed }: Inspection,
  root: string,
  { guard: config, secrets }: Config,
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
  const enabledLeaks = leaks.filter(({ rule }) => !isDisabled(rule, config));
  const first = [...judge(), ...enabledLeaks];
  return {
    needsSession: asked.size > 0 || first.length > 0,
    discards: !relay && (asked.has("isOwnWork") || first.length > 0),
    harms(session) {
      known = session;
      return asked.size > 0 && session ? [...judge(), ...enabledLeaks] : first;
    },
  };
}

/** Most commands can let no secret out, and for those no value is read. */
const MAY_LEAK = /^(?:git|gh|glab|npm|pnpm|yarn|bun|tee|apply_patch|py|python[\d.]*|php|ruby|busybox|caddy|.*serve.*)$/;
const LEAKING_WORD = /^(?:add|commit|publish|create|edit|comment|upload|review|note|-S)$|http|serve/i;

async function leaksOf(
  { event, files, adapter }: CallContext<EventOf<"tool-start">>,
  { script, edit }: { script?: Script; edit?: Edit },
  guardEnv: GuardEnv,
  ignore: string[],
): Promise<GuardFinding[]> {
  const { call: { name, tool }, cwd } = event;
  const hidesOutput = adapter?.replacesOutput(event) ?? true;
  const mayLeak = edit || !hidesOutput ||
    script?.calls.some(({ program, args, redirects }) =>
      redirects.some(({ target }) => !target.text.startsWith("/dev/")) ||
      (MAY_LEAK.test(program) && (/tee|serve/.test(program) || args.some(({ text }) => LEAKING_WORD.test(text))))
    );
  if (!mayLeak) return [];
  const { leaksOfCommand, leaksOfEdit, leaksOfRead } = await import("../features/guard/secret_leaks.ts");
  const leakContext = { guardEnv, hidesOutput, secrets: await files.secrets({ root: guardEnv.root, cwd, ignore }) };
  if (script) return leaksOfCommand(script, leakContext);
  return edit
    ? leaksOfEdit(name, edit, leakContext)
    : leaksOfRead(name, "reads" in tool && tool.reads || [], leakContext);
}
