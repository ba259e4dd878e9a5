import { hosts } from "../../adapters/hosts.ts";
import { type Borrower, borrowerOf } from "../../adapters/true_host.ts";
import { messageOf } from "../base/errors.ts";
import { once } from "../base/memo.ts";
import { type Env, stateDir } from "../base/paths.ts";
import { disabledParts } from "../config/disabled.ts";
import type { EventContext } from "../engine/context.ts";
import { localFiles } from "../engine/local_files.ts";
import type { Event } from "../model/event.ts";
import type { Verdict } from "../model/verdict.ts";
import { recordInternalError } from "../store/internal_errors.ts";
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
  named: string,
  payload: unknown,
  env: Env,
  now: number,
  startedAt: number = performance.now(),
  entry: HookEntry = {},
): Promise<object> {
  if (!Object.hasOwn(hosts, named)) {
    throw new Error(`"${named}" is not a host (${Object.keys(hosts).join(", ")}); run \`handback install\` again`);
  }
  const borrower = borrowerOf(named, payload, env);
  if (borrower && entry.waits) return {};
  const host = borrower?.host ?? named;
  const { adapter } = await hosts[host]!.adapter();
  const event = adapter.parse(payload, env);
  if (!event || ((borrower || entry.ofProject) && await standsBack(named, borrower, entry, event, env))) return {};
  const context: EventContext = {
    host,
    adapter,
    event,
    env,
    files: localFiles(env, () => adapter.scratchDirs(env)),
    now,
    clock: () => Math.ceil(now + performance.now() - startedAt),
    capabilities: once(() => adapter.capabilities(event, env)),
    internalErrors: new Set(),
  };
  const dir = stateDir(env);
  if (entry.waits) {
    const answer = adapter.renderAnswer && await (await import("./await_answer.ts")).awaitAnswer(context, dir);
    return answer ? adapter.renderAnswer!(answer, payload) : {};
  }
  try {
    return adapter.render(await serveEvent(context, dir), event, payload);
  } finally {
    for (const message of context.internalErrors) recordInternalError(dir, { at: now, host, message });
  }
}

/** Of the entries that get an event, the host's own comes before a borrowed one, and the user's before a project's. */
async function standsBack(
  named: string,
  borrower: Borrower | undefined,
  { waits: waiting, ofProject }: HookEntry,
  { name: event, cwd }: Event,
  env: Env,
): Promise<boolean> {
  const { hasOwnEntries, userEntryGets } = await import("../../install/other_entries.ts");
  if (!borrower) return userEntryGets(named, { event, waiting }, cwd, env);
  return await hasOwnEntries(borrower.host, cwd, env) ||
    (ofProject === true && borrower.runsUserEntries && await userEntryGets(named, {}, cwd, env));
}

async function serveEvent(context: EventContext, dir: string): Promise<Verdict> {
  const { event } = context;
  if (event.kind === "tool-start") return (await import("./call_start.ts")).serveCallStart({ ...context, event }, dir);
  if (event.kind === "tool-end") return (await import("./call_end.ts")).serveCallEnd({ ...context, event }, dir);
  return (await import("./with_store.ts")).serveWithStore(context, dir);
}
