// The part for OpenCode 2. It runs in a server, which many terminals may share.
import { filesQuotedIn, isStalled, type Json, leftOut, newQueue, pathsOf, runHook } from "../common/plugin_runner.ts";

interface SessionV2 {
  id: string;
  /** A subagent is a session of its own, and speaks as a part of its first ancestor. */
  sender: { session_id: string; agent_id?: string };
  /** The calls that are running, by id. */
  calls: Map<string, Json>;
  /** The ids of the calls that went to the background, by their shell's id. */
  shells: Map<string, string>;
  /** What the model may see of each such shell's output. */
  masked: Map<string, unknown>;
  /** What the user is asked. The first is on screen. */
  requests: { id: string; call: object }[];
  /** They wait for the end of a call, and of a turn. */
  toAgent: string[];
  toUser: string[];
  /** From a prompt until its end is told. */
  working?: boolean;
  stalled?: boolean;
  started?: boolean;
}

/** By session. It outlives a session's move to another folder, which has a plugin of its own. */
const modes = new Map<string, string>();

/** The server is not told which client has sent a prompt, but each fills in other fields. */
function modeOf({ agents, files }: Json): string {
  return agents ? "terminal" : files?.length === 0 ? "headless" : "server";
}

export async function startV2(host: Json): Promise<() => Promise<unknown>> {
  // OpenCode 1 calls this too, with no tools.
  if (!host.tool?.hook) return () => Promise.resolve();
  const sessions = new Map<string, SessionV2>();
  const inTurn = newQueue();

  async function tell(session: SessionV2, name: string, fields: object = {}, waits: boolean = false): Promise<Json> {
    const payload = { hook_event_name: name, cwd: host.location.directory, ...session.sender, ...fields };
    const reply = await runHook(payload, {
      HANDBACK_OPENCODE_MODE: modes.get(session.sender.session_id) ?? "server",
      HANDBACK_OPENCODE_SERVER: process.pid,
      // A private server is the child of its one client.
      OPENCODE_PID: process.argv.includes("--stdio") ? process.ppid : "",
    }, waits);
    if (reply.systemMessage) (sessions.get(session.sender.session_id) ?? session).toUser.push(reply.systemMessage);
    return reply;
  }

  async function sessionOf(id: string): Promise<SessionV2> {
    if (!sessions.has(id)) {
      const { parentID } = await host.session.get({ sessionID: id });
      const sender = parentID ? { ...(await sessionOf(parentID)).sender, agent_id: id } : { session_id: id };
      const maps = { calls: new Map(), shells: new Map(), masked: new Map() };
      sessions.set(id, { id, sender, ...maps, requests: [], toAgent: [], toUser: [] });
    }
    return sessions.get(id)!;
  }

  const inSession = (step: (session: SessionV2, event: Json) => unknown) => (event: Json): Promise<Json> =>
    inTurn(async () => step(await sessionOf(event.sessionID), event));

  /** With no `prompt`, the host has set the agent going by itself. */
  async function begin(session: SessionV2, fields: object = {}): Promise<Json> {
    Object.assign(session, { working: true, stalled: false });
    if (session.sender.agent_id) return tell(session, "SubagentStart");
    // handback knows whether it has seen the session before.
    if (!session.started) session.started = Boolean(await tell(session, "SessionStart", { source: "resume" }));
    const { additionalContext: text, reason } = await tell(session, "UserPromptSubmit", fields);
    if (text) await host.session.synthetic({ sessionID: session.id, text, resume: false });
    return { reason };
  }

  async function onPrompt(session: SessionV2, { prompt, metadata }: Json): Promise<void> {
    // A schedule, a goal or another plugin names itself as the source.
    if (metadata?.source) return begin(session);
    const mode = modeOf(prompt);
    modes.set(session.id, mode);
    // `opencode run` puts quotes around an argument that has a space.
    const typed = (): string => mode === "headless" ? prompt.text.trim().replace(/^"([^]*)"$/, "$1") : prompt.text;
    const addresses = (prompt.files ?? []).flatMap(({ uri, source }: Json) => [uri, source?.uri]);
    const attached = [...pathsOf(addresses), ...filesQuotedIn(prompt.text)];
    if (!(await begin(session, { prompt: typed(), attached })).reason) return;
    Object.assign(prompt, { files: [], text: prompt.text.replace(/\s*<file name=".+">$[^]*/m, "") });
    await begin(session, { prompt: typed() });
    const text = leftOut(attached);
    await host.session.synthetic({ sessionID: session.id, text, description: text, resume: false });
  }

  /** The end of a background command is a message with its output, and no hook but this one can change that. */
  async function onRequest(session: SessionV2, { messages }: Json): Promise<void> {
    if (!session.working) await begin(session);
    for (const [at, message] of messages.entries()) {
      const shellID = message.role === "user" && /^<shell id="([^"]+)"/.exec(message.content[0]?.text)?.[1];
      if (!shellID) continue;
      const callId = session.shells.get(shellID);
      if (session.shells.delete(shellID)) {
        const output = message.content.map(({ text = "" }: Json) => text).join("\n");
        // Only the stored message has the status.
        const stored = (await host.session.context({ sessionID: session.id })).find(({ id }: Json) =>
          id === message.id
        );
        await begin(session, { finished: [{ tool_use_id: callId, exit_code: stored?.metadata?.exit, output }] });
      }
      if (!session.masked.has(shellID)) {
        const notice = { tool_name: "shell_notice", tool_use_id: shellID, tool_response: message.content };
        const { response, additionalContext } = await tell(session, "PostToolUse", notice);
        session.masked.set(shellID, response);
        if (additionalContext) session.toAgent.push(additionalContext);
      }
      const content = session.masked.get(shellID);
      if (content) messages[at] = Object.assign(Object.create(Object.getPrototypeOf(message)), message, { content });
    }
  }

  /** The calls that a script of the `execute` tool makes all have that call's id. */
  const idOf = ({ calls }: SessionV2, { id, tool }: Json): string =>
    tool !== "execute" && calls.get(id)?.tool_name === "execute" ? `${id} ${tool}` : id;

  async function beforeCall(session: SessionV2, event: Json): Promise<Json> {
    if (session.stalled) await begin(session);
    const call = { tool_name: event.tool, tool_input: event.input, tool_use_id: idOf(session, event) };
    const reply = await tell(session, "PreToolUse", call);
    if (!reply.reason) session.calls.set(call.tool_use_id, call);
    return reply;
  }

  async function afterCall(session: SessionV2, event: Json): Promise<void> {
    const { tool, input, result, error } = event;
    const id = idOf(session, event);
    if (error) return onFailure(session, id, error);
    session.calls.delete(id);
    const { exit, output, shellID, status, sessionID } = result.output ?? {};
    const task = status === "running" ? shellID ?? sessionID : undefined;
    if (task && shellID) session.shells.set(shellID, id);
    const { additionalContext, response = result.content } = await tell(session, "PostToolUse", {
      ...{ tool_name: tool, tool_input: input, tool_use_id: id, tool_response: result.content, task_id: task },
      ...tool === "shell" && { output, exit_code: exit },
    });
    if (additionalContext) session.toAgent.push(additionalContext);
    // The model gets only what the script returns.
    const notes = id === event.id && response ? session.toAgent.splice(0) : [];
    if (response === result.content && notes.length === 0) return;
    const parts = typeof response === "string" ? [{ type: "text", text: response }] : response;
    event.result = { ...result, content: [...parts, ...notes.map((text) => ({ type: "text", text }))] };
  }

  async function onFailure(session: SessionV2, id: string, { type, message }: Json): Promise<void> {
    const call = session.calls.get(id);
    if (!session.calls.delete(id)) return;
    const refused = /^permission/.test(type ?? "") || /^The user (?:rejected|declined)/.test(message);
    await tell(session, "PostToolUseFailure", { ...call, error: message, refused });
  }

  /** A message that is added here keeps the turn going. */
  async function onIdle(session: SessionV2, { background }: Json): Promise<void> {
    if (session.sender.agent_id) return;
    if (session.stalled) await begin(session);
    const last = (await host.session.context({ sessionID: session.id })).findLast(({ type }: Json) =>
      type === "assistant"
    );
    const { reason } = await tell(session, "Stop", {
      last_assistant_message: last?.content.flatMap(({ type, text }: Json) => type === "text" ? text : []).join("\n\n"),
      background_tasks: background.filter(({ sessionID }: Json) => sessionID === session.id)
        .map(({ kind, shellID, childSessionID }: Json) => ({ id: shellID ?? childSessionID, type: kind })),
    });
    session.working = Boolean(reason);
    if (reason) await host.session.synthetic({ sessionID: session.id, text: reason, description: reason });
  }

  async function onEnd(session: SessionV2, error: string | undefined): Promise<void> {
    const { id, working, sender } = session;
    Object.assign(session, { working: false, stalled: false, requests: [] });
    if (working) await tell(session, sender.agent_id ? "SubagentStop" : "Interrupt", { error });
    const notices = session.toUser.splice(0);
    if (modes.get(id) === "headless") return end(session);
    // A plugin of the server has no toast. The terminal shows a message's description, and the model gets its text.
    for (const description of notices) {
      await host.session.synthetic({ sessionID: id, text: "", description, resume: false });
    }
  }

  async function end(session: SessionV2): Promise<void> {
    if (session.started) await tell(session, "SessionEnd");
    session.started = false;
  }

  /** A second process waits beside the dialog for an answer from the board. */
  async function showRequest(session: SessionV2): Promise<void> {
    const [request] = session.requests;
    if (!request) return;
    await tell(session, "PermissionRequest", request.call);
    tell(session, "PermissionRequest", request.call, true).then(({ kind, reason = "No." }) => {
      if (!kind || session.requests[0] !== request) return;
      const answer = kind === "approve" ? { decision: "once" } : { decision: "reject", message: reason };
      return host.permission.reply({ sessionID: session.id, requestID: request.id, ...answer });
    }).catch(() => {});
  }

  const handlers: Record<string, (session: SessionV2, data: Json) => unknown> = {
    "session.execution.succeeded": (session) => onEnd(session, undefined),
    "session.execution.interrupted": (session) => onEnd(session, undefined),
    "session.execution.failed": (session, { error }) => onEnd(session, error.message ?? error.type),
    "session.tool.failed": (session, { id, error }) => onFailure(session, id, error),
    "session.compaction.ended": (session) =>
      session.sender.agent_id ?? tell(session, "SessionStart", { source: "compact" }),
    "session.moved": ({ id }, { location }) => location?.directory === host.location.directory || sessions.delete(id),
    "session.deleted": (session) => sessions.delete(session.id) && end(session),
    "permission.asked": (session, { id, action, resources, source }) => {
      if (modes.get(session.sender.session_id) === "headless") return;
      const call = session.calls.get(source?.id) ?? { tool_name: `${action} permission`, tool_input: { resources } };
      return session.requests.push({ id, call }) === 1 && showRequest(session);
    },
    "permission.replied": async (session, { requestID }) => {
      const wasShown = session.requests[0]?.id === requestID;
      session.requests = session.requests.filter(({ id }) => id !== requestID);
      if (wasShown) await tell(session, "PermissionReplied").then(() => showRequest(session));
    },
  };

  await host.session.hook("prompt", inSession(onPrompt));
  await host.session.hook("context", inSession(onRequest));
  await host.session.hook("experimental.idle", inSession(onIdle));
  await host.session.hook(
    "retry",
    inSession((session, { attempt, error, decision }) => {
      if (session.stalled || session.sender.agent_id || !decision.retry || !isStalled(attempt, decision.delay)) return;
      session.stalled = true;
      return tell(session, "Interrupt", { error: `${error.message} (${error.type}; it is being retried)` });
    }),
  );
  await host.tool.hook("execute.after", inSession(afterCall));
  await host.tool.hook("execute.before", async (event: Json) => {
    const { reason } = await inSession(beforeCall)(event);
    if (reason) throw new Error(reason);
  });
  (async () => {
    for await (const { type, data } of host.event.subscribe()) {
      const [handle, session] = [handlers[type], sessions.get(data?.sessionID)];
      if (handle && session) inTurn(() => handle(session, data));
    }
  })().catch(() => {});
  return () => inTurn(() => Promise.all(Array.from(sessions.values(), end)));
}
