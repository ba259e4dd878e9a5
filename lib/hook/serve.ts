import { hosts } from "../../adapters/hosts.ts";
import { messageOf } from "../base/errors.ts";
import { once } from "../base/memo.ts";
import { type Env, stateDir } from "../base/paths.ts";
import { disabledParts } from "../config/disabled.ts";
import type { Verdict } from "../model/verdict.ts";
import { recordInternalError } from "../store/internal_errors.ts";
import type { HookContext } from "./context.ts";
import { receivePayload, sendReply } from "./host_pipes.ts";

/** Which entry of the host's settings has started the hook. */
export interface HookEntry {
  /** It waits for the user's answer. */
  waits?: boolean;
  /** It is a project's, and stands back where the user has one too. */
  ofProject?: boolean;
}

/** One event on stdin, the host's JSON on stdout. Whatever goes wrong, the answer is `{}`, which decides nothing. */
export async function serveHook(host: string | undefined, entry: HookEntry): Promise<void> {
  let reply: object = {};
  try {
    const payload = await receivePayload();
    if (disabledParts(process.env) !== "all") {
      reply = await replyTo(host ?? "", payload(), process.env, Math.floor(performance.timeOrigin), 0, entry);
    }
  } catch (error) {
    recordInternalError(stateDir(), { at: Date.now(), host: host ?? "", message: messageOf(error) });
  }
  await sendReply(host ?? "", reply);
}

/** The host's JSON for one of its payloads. It was `now` when `performance.now()` was `startedAt`. */
export async function replyTo(
  host: string,
  payload: unknown,
  env: Env,
  now: number,
  startedAt: number = performance.now(),
  { waits = false, ofProject }: HookEntry = {},
): Promise<object> {
  if (!Object.hasOwn(hosts, host)) {
    throw new Error(`"${host}" is not a host (${Object.keys(hosts).join(", ")}); run \`handback install\` again`);
  }
  const { adapter } = await hosts[host]!.adapter();
  const event = adapter.parse(payload, env);
  if (!event) return {};
  if (ofProject && await (await import("../../install/user_hooks.ts")).userHooksGet(host, event, waits, env)) return {};
  const context: HookContext = {
    host,
    adapter,
    event,
    env,
    stateDir: stateDir(env),
    now,
    clock: () => Math.ceil(now + performance.now() - startedAt),
    capabilities: once(() => adapter.capabilities(event, env)),
    internalErrors: new Set(),
  };
  if (waits) {
    const answer = adapter.renderAnswer && await (await import("./await_answer.ts")).awaitAnswer(context);
    return answer ? adapter.renderAnswer!(answer, payload) : {};
  }
  try {
    return adapter.render(await handle(context), event, payload);
  } finally {
    for (const message of context.internalErrors) recordInternalError(context.stateDir, { at: now, host, message });
  }
}

/** Only the handler of this event is loaded. */
async function handle(context: HookContext): Promise<Verdict> {
  const { event } = context;
  if (event.kind === "tool-start") return (await import("./on_tool_start.ts")).onToolStart({ ...context, event });
  if (event.kind === "tool-end") return (await import("./on_tool_end.ts")).onToolEnd({ ...context, event });
  if (!event.agentId) {
    if (event.kind === "stop") return (await import("./on_stop.ts")).onStop({ ...context, event });
    if (event.kind === "prompt") return (await import("./on_prompt.ts")).onPrompt({ ...context, event });
    if (event.kind === "session-start") {
      return (await import("./on_session_start.ts")).onSessionStart({ ...context, event });
    }
  }
  return (await import("./on_other_event.ts")).onOtherEvent(context);
}
