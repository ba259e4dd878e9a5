import { join } from "node:path";
import type { Adapter } from "../../lib/model/adapter.ts";
import {
  ancestorNamed,
  commandLineOf,
  type HostProcess,
  readsFromTerminal,
  writesToTerminal,
} from "../../lib/base/processes.ts";
import type { Env } from "../../lib/base/paths.ts";
import { resultAsText } from "../common/render.ts";
import { parseEvent } from "./events.ts";
import { userDir } from "./paths.ts";
import { sighting } from "./sighting.ts";
import { PICKER } from "./tools.ts";
import { addedDirs, compactedAt, lastWords, textBeforeCall, wasCancelled } from "./transcript.ts";

export const adapter: Adapter = {
  parse: parseEvent,
  capabilities({ name }, env) {
    const host = hostProcess();
    const attended = host !== undefined && isInteractive(host, env);
    // Headless, "ask" stops the call and the model never learns why.
    return {
      attended,
      mayBeAttended: host === undefined,
      blockKeepsAnswer: attended,
      canAsk: false,
      picker: attended ? PICKER : undefined,
      // Context from SessionStart goes in front of the first prompt, and a resumed session then loses both.
      dropsContext: name !== "BeforeAgent" && name !== "AfterTool",
    };
  },
  startDir: (env) => env.GEMINI_PROJECT_DIR || undefined,
  replacesOutput: () => true,
  scratchDirs: (env) => [join(userDir(env), "tmp"), join(userDir(env), "GEMINI.md")],
  addedDirs,
  lastWords,
  textBeforeCall,
  compactedAt,
  locate: (_event, env) => ({ process: hostProcess(), env }),
  activity: ({ transcript }) => transcript && wasCancelled(transcript) ? "idle" : undefined,
  sighting,
  shellSession: () => undefined,
  shellMarker: "GEMINI_CLI",
  resumeCommand: (id) => ["gemini", "--resume", id],
  emptyInput: /\n[ │]?[ ][>*] +Type your message or @path\/to\/file.*(?:\n.*){0,6}$/,
  render(verdict, event) {
    const { decision, toAgent, toUser, response } = verdict;
    return {
      ...decision && { decision: decision.kind, reason: decision.reason },
      ...toUser && { systemMessage: toUser },
      ...response !== undefined
        ? { decision: "deny", reason: resultAsText(verdict) }
        : toAgent && { hookSpecificOutput: { hookEventName: event.name, additionalContext: toAgent } },
    };
  },
};

/** No payload tells a headless run, so this is decided as Gemini CLI itself decides it. */
function isInteractive(host: HostProcess, env: Env): boolean {
  const line = commandLineOf(host);
  if (!readsFromTerminal(host) || / (?:-p|--prompt)(?:[ =]|$)/.test(line)) return false;
  if (/ (?:-i|--prompt-interactive)(?:[ =]|$)/.test(line)) return true;
  return env.CI !== "true" && env.GITHUB_ACTIONS !== "true" && writesToTerminal(host);
}

function hostProcess(): HostProcess | undefined {
  return ancestorNamed(/^(?:node|gemini|MainThread)/);
}
