import { join } from "node:path";
import { ancestorNamed, type HostProcess } from "../../lib/base/processes.ts";
import type { Adapter } from "../../lib/model/adapter.ts";
import { renderHookOutput, resultAsText } from "../common/render.ts";
import { dirsAfterFlag, isAtTerminal } from "../common/terminal.ts";
import { backgroundResults } from "./background.ts";
import { parseEvent } from "./events.ts";
import { userDir } from "./paths.ts";
import { sighting } from "./sighting.ts";

/** Flags that take no value. A word after any other is taken for its value. */
const SWITCH = /^(?:-[ycsd]|--(?:yolo|continue|sandbox|debug)|--[\w-]+=.*)$/s;

export const adapter: Adapter = {
  parse: parseEvent,
  capabilities({ kind, agentId }) {
    const host = hostProcess();
    const attended = isAtTerminal(host, isHeadless);
    // Headless, the answers before and after a block are joined with nothing between them.
    return {
      attended,
      mayBeAttended: host === undefined,
      blockKeepsAnswer: attended,
      // A subagent runs in the background by default, where "ask" is taken for a refusal.
      canAsk: attended && !agentId,
      dropsContext: kind === "tool-start" || kind === "stop",
    };
  },
  startDir: (env) => env.QWEN_PROJECT_DIR || undefined,
  replacesOutput: ({ name }) => name !== "PostToolUseFailure",
  showsFailures: true,
  scratchDirs: (env) => ["tmp", "plans", "projects", "memories", "QWEN.md"].map((name) => join(userDir(env), name)),
  addedDirs: () => dirsAfterFlag(hostProcess(), "--include-directories", "--add-dir"),
  resultOf: (transcript, _callId, taskId) =>
    taskId === undefined ? undefined : backgroundResults(transcript).get(taskId),
  locate: (_event, env) => ({ process: hostProcess(), env }),
  sighting,
  shellSession: (env) => env.QWEN_CODE_SESSION_ID,
  resumeCommand: (id) => ["qwen", "--resume", id],
  emptyInput: /\n *─{3}.*\n *[>*] +Type your message or @path\/to\/file *\n *─{3}.*(?:\n.*){0,6}$/,
  render: (verdict, event) =>
    verdict.response === undefined
      ? renderHookOutput(verdict, event)
      : { continue: false, stopReason: resultAsText(verdict) },
};

/** A prompt with no flag before it is answered once, as with `-p`. */
function isHeadless(all: string[]): boolean {
  const args = all.slice(all.findIndex((arg) => /(?:\bqwen|\.[cm]?js)$/.test(arg)) + 1);
  if (args.some((arg) => /^(?:-i$|--prompt-interactive\b)/.test(arg))) return false;
  return args.some((arg, at) => {
    const before = args[at - 1] ?? "";
    return arg.startsWith("-") ? /^(?:-p$|--prompt\b)/.test(arg) : !before.startsWith("-") || SWITCH.test(before);
  });
}

function hostProcess(): HostProcess | undefined {
  return ancestorNamed(/^(?:node|qwen|MainThread)/);
}
