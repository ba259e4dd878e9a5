// The part for OpenCode 1.
import { isStalled, type Json, leftOut, newQueue, pathsOf, runHook, runHookSync } from "../common/plugin_runner.ts";

const TOAST_MS = 20_000;

const { argv } = process;
const isInteractive: boolean = /\btui\b/.test(argv[1] ?? "") || argv.includes("--mini");
const MODE: string = isInteractive ? "terminal" : argv.includes("run") ? "headless" : "server";

interface Session {
  /** A subagent is a session of its own, and speaks as a part of its first ancestor. */
  sender: { session_id: string; agent_id?: string };
  /** The calls that are running, by id. */
  calls: Map<string, object>;
  /** What the user is asked. The first is on screen. */
  requests: { id: string; kind: "permission" | "question"; call: object }[];
  /** From a prompt until its end is told. */
  working?: boolean;
  started?: boolean;
  compacting?: boolean;
  text?: string;
  /** Set once the model has ended its answer. */
  answered?: boolean;
  /** The current step has called a tool, so another follows, whatever reason the provider gives. */
  hasCalled?: boolean;
  stalled?: boolean;
  error?: { name: string; data?: { message?: string } };
  /** Our own last message, which comes back as a prompt. */
  sentBack?: string;
}

export function startV1({ client, directory }: Json): Promise<object> {
  const sessions = new Map<string, Session>();
  const variables = { HANDBACK_OPENCODE_MODE: MODE, HANDBACK_OPENCODE_SERVER: "" };
  const inTurn = newQueue();

  const payloadOf = ({ sender }: Session, name: string, fields: object): object => ({
    hook_event_name: name,
    cwd: directory,
    ...sender,
    ...fields,
  });

  function shown(reply: Json): Json {
    const message = reply.systemMessage;
    if (message && MODE === "headless") console.error(message);
    else if (message) client.tui.showToast({ body: { message, variant: "warning", duration: TOAST_MS } });
    return reply;
  }

  const tell = (session: Session, name: string, fields: object = {}, waits: boolean = false): Promise<Json> =>
    runHook(payloadOf(session, name, fields), variables, waits).then(shown);

  async function sessionOf(id: string): Promise<Session> {
    if (!sessions.has(id)) {
      const parent = (await client.session.get({ path: { id } })).data?.parentID;
      const sender = parent ? { ...(await sessionOf(parent)).sender, agent_id: id } : { session_id: id };
      sessions.set(id, { sender, calls: new Map(), requests: [] });
    }
    return sessions.get(id)!;
  }

  const forSession = (id: string, step: (session: Session) => unknown): Promise<Json> =>
    inTurn(async () => step(await sessionOf(id)));

  /** Goes on with the agent, model and variant of the last prompt. */
  const lastPrompts = new Map<string, object>();
  function sendBack(id: string, session: Session, text: string, noReply: boolean): Promise<unknown> {
    Object.assign(session, { sentBack: text, working: true, answered: false, text: undefined });
    const request = { path: { id }, body: { ...lastPrompts.get(id), noReply, parts: [{ type: "text", text }] } };
    return noReply ? client.session.prompt(request) : client.session.promptAsync(request);
  }

  async function onIdle(id: string, session: Session): Promise<void> {
    if (!session.working) return;
    const { sender, error, answered, text } = session;
    Object.assign(session, { working: false, requests: [] });
    if (sender.agent_id) return tell(session, "SubagentStop");
    if (error || !answered) {
      const isEsc = !error || error.name === "MessageAbortedError";
      return tell(session, "Interrupt", { error: isEsc ? undefined : error.data?.message ?? error.name });
    }
    const { reason } = await tell(session, "Stop", { last_assistant_message: text });
    if (reason) await sendBack(id, session, reason, false);
  }

  /** `opencode run` exits as soon as it is idle. It goes on only if a message is there before its last step has ended. */
  function stopAtOnce(id: string, session: Session): void {
    const payload = payloadOf(session, "Stop", { last_assistant_message: session.text });
    const { reason } = shown(runHookSync(payload, variables));
    session.working = false;
    if (reason) sendBack(id, session, reason, true);
  }

  /** A second process waits beside the dialog for an answer from the board. */
  async function showRequest(session: Session): Promise<void> {
    const [request] = session.requests;
    if (!request) return;
    await tell(session, "PermissionRequest", request.call);
    tell(session, "PermissionRequest", request.call, true).then(({ kind, reason, picks }) => {
      if (!kind || session.requests[0] !== request) return;
      const [verb, body] = request.kind === "permission"
        ? ["reply", {
          reply: kind === "approve" ? "once" : "reject",
          message: kind === "deny" ? reason ?? "No." : undefined,
        }]
        : picks
        ? ["reply", { answers: picks.map((pick: string) => [pick]) }]
        : ["reject", {}];
      // The client that a plugin is given has no method for these routes.
      return client._client.post({ url: `/${request.kind}/${request.id}/${verb}`, body });
    }).catch(() => {});
  }

  function onEvent({ type, properties: event }: Json): void {
    const { sessionID: id, part } = event ?? {};
    const session = sessions.get(id);
    if (!session) return;
    if (type === "session.idle") inTurn(() => onIdle(id, session));
    else if (type === "session.error") session.error = event.error;
    else if (type === "session.status" && event.status.type === "retry") onRetry(session, event.status);
    else if (type === "session.compacted") {
      session.compacting = false;
      inTurn(() => tell(session, "SessionStart", { source: "compact" }));
    } else if (/^(?:permission|question)\.asked$/.test(type) && MODE !== "headless") {
      inTurn(async () => {
        const call = session.calls.get(event.tool?.callID) ??
          { tool_name: event.permission, tool_input: event.metadata };
        if (session.requests.push({ id: event.id, kind: type.split(".")[0], call }) === 1) await showRequest(session);
      });
    } else if (/^(?:permission|question)\.re(?:plied|jected)$/.test(type)) {
      inTurn(async () => {
        const wasShown = session.requests[0]?.id === event.requestID;
        session.requests = session.requests.filter((request) => request.id !== event.requestID);
        if (wasShown) await tell(session, "PermissionReplied").then(() => showRequest(session));
      });
    } else if (type === "message.part.updated" && !session.compacting) onPart(id, session, part);
  }

  function onRetry(session: Session, { attempt, next, message }: Json): void {
    if (session.stalled || session.sender.agent_id || !isStalled(attempt, next - Date.now())) return;
    session.stalled = true;
    inTurn(() => tell(session, "Interrupt", { error: `${message} (it is being retried)` }));
  }

  function onPart(id: string, session: Session, { type, callID, state, reason }: Json): void {
    if (type === "step-start") {
      if (session.stalled) inTurn(() => tell(session, "UserPromptSubmit"));
      Object.assign(session, { text: undefined, answered: false, error: undefined, hasCalled: false, stalled: false });
    }
    if (type === "tool" && state?.status === "pending") session.hasCalled = true;
    const goesOn = session.hasCalled || reason === "tool-calls" || reason === "unknown";
    if (type === "step-finish" && !goesOn && session.text !== undefined) {
      session.answered = true;
      if (MODE === "headless" && session.working && !session.sender.agent_id) stopAtOnce(id, session);
    }
    const call = state?.status === "error" && session.calls.get(callID);
    if (call && session.calls.delete(callID)) {
      inTurn(() => tell(session, "PostToolUseFailure", { ...call, error: state.error }));
    }
  }

  async function onPrompt(session: Session, { message, parts }: Json): Promise<void> {
    Object.assign(session, { working: true, answered: false, error: undefined, compacting: false, stalled: false });
    if (session.sender.agent_id) return tell(session, "SubagentStart");
    const { sessionID, agent, model, variant = model?.variant } = message;
    lastPrompts.set(sessionID, { agent, model, variant });
    // handback knows whether it has seen the session before.
    if (!session.started) session.started = Boolean(await tell(session, "SessionStart", { source: "resume" }));
    const typed = parts.flatMap((part: Json) => part.type === "text" && !part.synthetic ? part.text : []).join("\n");
    // `opencode run` puts quotes around an argument that has a space.
    const prompt = MODE === "headless" ? typed.trim().replace(/^"([^]*)"$/, "$1") : typed;
    const attached = pathsOf(parts.map(({ url }: Json) => url));
    let reply = await tell(session, "UserPromptSubmit", { prompt: prompt || undefined, attached });
    const note = reply.reason && shown({ systemMessage: leftOut(attached) }).systemMessage;
    if (note) {
      parts.splice(0, Infinity, ...parts.filter(({ type, synthetic }: Json) => type !== "file" && !synthetic));
      reply = await tell(session, "UserPromptSubmit", { prompt });
    }
    const text = [note, reply.additionalContext].filter(Boolean).join("\n");
    if (!text) return;
    parts.push({ id: `${parts.at(-1).id}h`, sessionID, messageID: message.id, type: "text", text, synthetic: true });
  }

  return Promise.resolve({
    event: ({ event }: Json) => Promise.resolve(onEvent(event)),
    "chat.message": ({ sessionID }: Json, output: Json) => {
      const isOurs = output.parts[0]?.text !== undefined && output.parts[0].text === sessions.get(sessionID)?.sentBack;
      return isOurs ? Promise.resolve() : forSession(sessionID, (session) => onPrompt(session, output));
    },
    "tool.execute.before": async ({ tool, sessionID, callID }: Json, { args }: Json) => {
      const { reason } = await forSession(sessionID, async (session) => {
        const call = { tool_name: tool, tool_input: args, tool_use_id: callID };
        const reply = await tell(session, "PreToolUse", call);
        if (!reply.reason) session.calls.set(callID, call);
        return reply;
      });
      if (reason) throw new Error(reason);
    },
    "tool.execute.after": ({ tool, sessionID, callID, args }: Json, result: Json) =>
      forSession(sessionID, async (session) => {
        const call = session.calls.get(callID) ?? { tool_name: tool, tool_input: args, tool_use_id: callID };
        session.calls.delete(callID);
        const { exit, outputPath } = result.metadata ?? {};
        const ofShell = tool === "bash" && { output: result.output, exit_code: exit, output_path: outputPath };
        const field = Array.isArray(result.content) ? "content" : "output";
        const fields = { ...call, ...ofShell, tool_response: result[field] };
        const { additionalContext: text, response = result[field] } = await tell(session, "PostToolUse", fields);
        result[field] = response;
        if (text && Array.isArray(result.content)) result.content.push({ type: "text", text });
        else if (text) result.output += `\n\n${text}`;
      }),
    "experimental.text.complete": ({ sessionID }: Json, { text }: Json) =>
      forSession(sessionID, (session) => {
        if (!session.compacting) session.text = [session.text, text].filter(Boolean).join("\n\n");
      }),
    "experimental.session.compacting": ({ sessionID }: Json) =>
      forSession(sessionID, (session) => void (session.compacting = true)),
    "shell.env": ({ sessionID }: Json, { env }: Json) =>
      Promise.resolve(env.HANDBACK_OPENCODE_SESSION = sessions.get(sessionID)?.sender.session_id),
    dispose: () =>
      inTurn(async () => {
        for (const session of sessions.values()) if (session.started) await tell(session, "SessionEnd");
      }),
  });
}
