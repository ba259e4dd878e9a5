// A hook that waited would hide Codex's dialog, so answers go through its server.
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { messageOf } from "../../lib/base/errors.ts";
import type { Session } from "../../lib/model/session.ts";
import type { Wait } from "../../lib/model/turn.ts";
import { type Delivery, NO_LONGER_OPEN, type UserAnswer } from "../../lib/model/user_answer.ts";
import { fieldOf, match } from "../common/payload.ts";
import { type Connection, type Message, withControlSocket } from "./control_socket.ts";
import { userDir } from "./paths.ts";

const NO_SERVER: Delivery = {
  delivered: false,
  why: "This Codex does not use the shared server, as after `-c` or `--no-daemon`, so only its own dialog can answer.",
};

export async function answer(session: Session, wait: Wait, given: UserAnswer): Promise<Delivery> {
  const threadId = wait.agentId ?? session.id;
  return await withThread(session, threadId, async (server): Promise<Delivery> => {
    const resumed = await server.call("thread/resume", { threadId, excludeTurns: true });
    const status = v.object({ thread: v.object({ status: v.object({ activeFlags: v.array(v.string()) }) }) });
    if (!match(status, resumed)?.thread.status.activeFlags.includes("waitingOnApproval")) return NO_LONGER_OPEN;
    // The server repeats what is open. Only the request of this very call is answered.
    const request = await server.find((message) => isAbout(message, wait, session)).catch(() => undefined);
    if (!request) return { delivered: false, why: "Codex has no open request for that call, so nothing was sent." };
    server.respond(request.id, resultFor(request, given.kind === "approve"));
    await server.find(({ method, params }) =>
      method === "serverRequest/resolved" && v.is(v.object({ requestId: v.literal(request.id!) }), params)
    );
    if (given.kind === "deny" && given.reason) await say(server, session.id, given.reason);
    return { delivered: true, why: "Codex has taken the answer." };
  }, (why) => ({ delivered: false, why: `Codex's shared server did not answer (${why}), so use its own dialog.` })) ??
    NO_SERVER;
}

function isAbout({ method = "", params }: Message, { callId = "", title }: Wait, { waits }: Session): boolean {
  if (/^item\/\w+\/requestApproval$/.test(method)) return fieldOf(params, "itemId") === callId;
  // The request about an MCP tool names its server and no call, so it must be the only one. Any other form needs values.
  const server = String(fieldOf(params, "serverName")).replace(/\W/g, "_");
  return method === "mcpServer/elicitation/request" && waits.length === 1 && title.includes(`mcp__${server}__`) &&
    fieldOf(params, "_meta", "codex_approval_kind") === "mcp_tool_call";
}

function resultFor({ method, params }: Message, approves: boolean): object {
  const verb = approves ? "accept" : "decline";
  if (method === "mcpServer/elicitation/request") return { action: verb, content: null, _meta: null };
  if (method !== "item/permissions/requestApproval") return { decision: verb };
  return { permissions: approves ? fieldOf(params, "permissions") : {}, scope: "turn" };
}

export function prompt(session: Session, text: string): Promise<Delivery | undefined> {
  return withThread(session, session.id, async (server) => {
    await say(server, session.id, text);
    return { delivered: true, why: "Codex has taken the prompt." };
  });
}

/** It starts a turn, or joins the one that is going on. */
async function say(server: Connection, threadId: string, text: string): Promise<void> {
  await server.call("turn/start", { threadId, input: [{ type: "text", text }] });
}

/** A thread that the server has not loaded is another process's, and must not be started a second time. */
async function withThread(
  { transcript }: Session,
  threadId: string,
  use: (server: Connection) => Promise<Delivery>,
  unreached?: (why: string) => Delivery,
): Promise<Delivery | undefined> {
  const home = /^(.*)[\\/]sessions[\\/]/.exec(transcript ?? "")?.[1] ?? userDir(process.env);
  const path = join(home, "app-server-control", "app-server-control.sock");
  let isLoaded = false;
  try {
    return !existsSync(path) ? undefined : await withControlSocket(path, async (server) => {
      const loaded = match(v.object({ data: v.array(v.string()) }), await server.call("thread/loaded/list", {}));
      isLoaded = loaded?.data.includes(threadId) === true;
      return isLoaded ? use(server) : undefined;
    });
  } catch (error) {
    // A socket file outlives its server.
    if (isLoaded) throw error;
    return unreached?.(messageOf(error));
  }
}
