import { join } from "node:path";
import { ancestorNamed, type HostProcess } from "../../lib/base/processes.ts";
import { valueIn } from "../../lib/base/read_json.ts";
import type { Adapter } from "../../lib/model/adapter.ts";
import type { Event } from "../../lib/model/event.ts";
import { dirsAfterFlag, isAtTerminal } from "../common/terminal.ts";
import { parseEvent } from "./events.ts";
import { userDir } from "./paths.ts";
import { compactedAt, isInAutopilot, lastError, shellResults } from "./transcript.ts";
import { isFromVsCode, vsCode } from "./vscode.ts";

const cli: Adapter = {
  parse: parseEvent,
  capabilities({ kind, transcript = "" }) {
    const host = hostProcess();
    const attended = isAtTerminal(host, isHeadless);
    return {
      attended,
      mayBeAttended: host === undefined,
      blockKeepsAnswer: attended,
      get canAsk(): boolean {
        return attended && !isInAutopilot(transcript);
      },
      dropsContext: kind === "stop",
    };
  },
  startDir: (env) => env.COPILOT_PROJECT_DIR || undefined,
  replacesOutput: ({ name }) => name !== "PostToolUseFailure",
  scratchDirs: (env) => [join(userDir(env), "session-state")],
  addedDirs: () => dirsAfterFlag(hostProcess(), "--add-dir"),
  resultOf: (transcript, _callId, taskId) => taskId === undefined ? undefined : shellResults(transcript).get(taskId),
  compactedAt,
  locate: (_event, env) => ({ process: hostProcess(), env }),
  // No event follows Esc or a refused call. This file is undocumented, so anything unexpected in it says nothing.
  activity: ({ id }, env) =>
    valueIn(join(userDir(env), "open-sessions-state.json"), id, "working") === false ? "idle" : undefined,
  sighting({ attention: { phase }, transcript = "" }) {
    const why = phase === "working" && lastError(transcript);
    return why ? { state: "stale", cause: "api-error", why } : undefined;
  },
  shellSession: (env) => env.COPILOT_AGENT_SESSION_ID,
  resumeCommand: (id) => ["copilot", `--resume=${id}`],
  emptyInput: /\n *─{3}.*\n *❯\s*?\n *─{3}.*(?:\n.*){0,6}$/,
  render({ decision, toAgent, toUser, response }) {
    const output = {
      ...decision?.kind === "block"
        ? { decision: "block", reason: decision.reason }
        : decision && { permissionDecision: decision.kind, permissionDecisionReason: decision.reason },
      ...response !== undefined && { modifiedResult: { resultType: "success", textResultForLlm: response } },
      ...toAgent && { additionalContext: toAgent },
    };
    // The terminal shows no `systemMessage`, but it keeps a line of progress that comes before the result.
    return toUser && isAtTerminal(hostProcess(), isHeadless) ? [{ type: "progress", message: toUser }, output] : output;
  },
};

/** VS Code's agent runs the same entries, with other payloads and replies. */
export const adapter: Adapter = {
  ...cli,
  parse: (payload, env) => isFromVsCode(payload) ? vsCode.parse(payload, env) : cli.parse(payload, env),
  capabilities: (event, env) => sourceOf(event).capabilities(event, env),
  replacesOutput: (event) => sourceOf(event).replacesOutput(event),
  locate: (event, env, known) => sourceOf(event).locate(event, env, known),
  render: (verdict, event, payload) => sourceOf(event).render(verdict, event, payload),
};

function sourceOf({ inEditor }: Event): typeof vsCode {
  return inEditor ? vsCode : cli;
}

function isHeadless(args: string[]): boolean {
  return args.some((arg) => /^(?:-[a-z]*p|--prompt(?:=.*)?)$/s.test(arg));
}

function hostProcess(): HostProcess | undefined {
  return ancestorNamed(/^(?:copilot|MainThread|node)/);
}
