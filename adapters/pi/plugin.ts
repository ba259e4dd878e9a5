// The part for pi, which calls a plugin an extension.
import { filesQuotedIn, type Json, newQueue, runHook } from "../common/plugin_runner.ts";

export default function handback(pi: Json): void {
  const inTurn = newQueue();
  /** The calls that are running, by id. */
  const calls = new Map<string, object>();
  /** It waits for the end of a call whose result the model gets. */
  const toAgent: string[] = [];
  /** What the user has typed, until its turn starts. */
  let typed: string | undefined;
  /** The reply to a prompt that was told before its turn started. */
  let early: Json;
  let last: Json;
  let isWorking = false;

  const on = (name: string, step: (event: Json, host: Json) => unknown): void =>
    pi.on(
      name,
      async (event: Json, host: Json) => (await inTurn(async () => ({ result: await step(event, host) }))).result,
    );
  const messageOf = (content: string, display: boolean): object => ({ customType: "handback", content, display });
  const textOf = (content: Json[]): string =>
    content.flatMap(({ type, text }) => type === "text" ? text : []).join("\n");
  const warn = (host: Json, text: string): void => host.hasUI ? host.ui.notify(text, "warning") : console.error(text);

  async function tell(host: Json, name: string, fields: object = {}, waits: boolean = false): Promise<Json> {
    const sender = { session_id: host.sessionManager.getSessionId(), session_title: pi.getSessionName() };
    const payload = { hook_event_name: name, cwd: host.cwd, ...sender, ...fields };
    const reply = await runHook(payload, { HANDBACK_PI_MODE: host.mode, HANDBACK_PI_PID: process.pid }, waits);
    if (reply.systemMessage) warn(host, reply.systemMessage);
    return reply;
  }

  /** Why the call may not run. A second process waits beside the dialog for an answer from the board. */
  async function ask(host: Json, call: object, question: string): Promise<string | undefined> {
    await tell(host, "PermissionRequest", call);
    const closing = new AbortController();
    let fromBoard: Json;
    tell(host, "PermissionRequest", call, true).then((answer) => {
      if (answer.kind) fromBoard = answer, closing.abort();
    }).catch(() => {});
    const signal = AbortSignal.any([closing.signal, host.signal ?? closing.signal]);
    const isAllowed = await host.ui.confirm("Allow this call?", question, { signal }).catch(() => false);
    await tell(host, "PermissionReplied");
    if (fromBoard ? fromBoard.kind === "approve" : isAllowed) return undefined;
    return `The user refused this.${fromBoard?.reason ? ` They say: ${fromBoard.reason}` : ""}`;
  }

  // handback knows whether it has seen the session before.
  on("session_start", async (_event, host) => void await tell(host, "SessionStart", { source: "resume" }));
  on("session_compact", async (_event, host) => void await tell(host, "SessionStart", { source: "compact" }));
  on("session_shutdown", async ({ reason }, host) => void (reason === "reload" || await tell(host, "SessionEnd")));

  on("input", async ({ text, source, streamingBehavior }, host) => {
    // What an extension sends is not the user's word.
    const prompt = source === "extension" ? undefined : text;
    // Only here can a prompt with files be refused.
    const attached = filesQuotedIn(text);
    [typed, early] = [streamingBehavior ? typed : prompt, undefined];
    if (!streamingBehavior && attached.length === 0) return undefined;
    const reply = await tell(host, "UserPromptSubmit", { prompt, attached });
    if (reply.reason) return (warn(host, reply.reason), { action: "handled" });
    if (!streamingBehavior) early = reply;
    else if (reply.additionalContext) {
      pi.sendMessage(messageOf(reply.additionalContext, false), { deliverAs: streamingBehavior });
    }
  });

  on("before_agent_start", async ({ messageType }, host) => {
    const prompt = messageType === "custom" ? undefined : typed;
    const { additionalContext } = early ?? await tell(host, "UserPromptSubmit", { prompt });
    [typed, early, last, isWorking] = [undefined, undefined, undefined, true];
    return additionalContext && { message: messageOf(additionalContext, false) };
  });

  on("tool_call", async ({ toolName, input, toolCallId }, host) => {
    const call = { tool_name: toolName, tool_input: input, tool_use_id: toolCallId };
    const { decision, reason } = await tell(host, "PreToolUse", call);
    if (decision !== "deny") calls.set(toolCallId, call);
    const refusal = decision === "ask" ? await ask(host, call, reason) : reason;
    return refusal && { block: true, reason: refusal };
  });

  on("tool_result", async ({ toolName, input, toolCallId, parentToolCallId, content, ...result }, host) => {
    calls.delete(toolCallId);
    const { exit_code, full_output_path } = result.structuredContent ?? {};
    const { additionalContext, response } = await tell(host, "PostToolUse", {
      ...{ tool_name: toolName, tool_input: input, tool_use_id: toolCallId, tool_response: content },
      ...{ is_error: result.isError, exit_code, output_path: full_output_path },
      ...exit_code !== undefined && { output: textOf(content) },
    });
    if (additionalContext) toAgent.push(additionalContext);
    // A script gets the results of its own calls, and the model gets only what the script returns.
    const notes = parentToolCallId ? [] : toAgent.splice(0).map((text) => ({ type: "text", text }));
    return response || notes.length > 0 ? { content: [...response ?? content, ...notes] } : undefined;
  });

  // A call that was blocked has no result.
  on("tool_execution_end", async ({ toolCallId }, host) => {
    const call = calls.get(toolCallId);
    if (calls.delete(toolCallId)) await tell(host, "PostToolUseFailure", { ...call, refused: true });
  });

  // pi itself asks nothing, but other extensions do. Our own dialog holds the queue, so its events come once it is over.
  let isAsking = false;
  pi.on("ui_prompt_start", ({ title }: Json, host: Json) => {
    isAsking = isWorking;
    inTurn(() => isAsking && tell(host, "Notification", { message: title }));
  });
  pi.on("ui_prompt_end", (_event: Json, host: Json) => {
    if (isAsking) inTurn(() => tell(host, "PermissionReplied"));
    isAsking = false;
  });

  pi.on("message_end", ({ message }: Json) => void (message.role === "assistant" && (last = message)));

  on("agent_before_settle", async ({ outcome, entries, continue: goesOn }, host) => {
    if (outcome !== "completed" || goesOn) return undefined;
    const { reason } = await tell(host, "Stop", { last_assistant_message: last && textOf(last.content) });
    isWorking = Boolean(reason);
    return reason && { entries: [...entries, { type: "custom_message", ...messageOf(reason, true) }], continue: true };
  });

  on("agent_settled", async ({ aborted }, host) => {
    if (isWorking) await tell(host, "Interrupt", { error: aborted ? undefined : last?.errorMessage });
    isWorking = false;
  });
}
