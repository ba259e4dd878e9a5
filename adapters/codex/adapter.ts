import { join } from "node:path";
import type { Adapter } from "../../lib/model/adapter.ts";
import { renderHookOutput, resultAsText } from "../common/render.ts";
import { parseEvent } from "./events.ts";
import { locate } from "./locate.ts";
import { userDir } from "./paths.ts";
import { addedDirs, contextUsed, isInteractive, resultOf } from "./transcript.ts";
import { threadName } from "./thread_name.ts";
import { sighting } from "./turn_state.ts";

export const adapter: Adapter = {
  parse: parseEvent,
  capabilities(event) {
    // No picker: Codex's returns at once, takes bare labels, and folds away the text above it.
    // No asking: Codex takes "ask" for a failed hook, and runs the command.
    return { attended: isInteractive(event.transcript), blockKeepsAnswer: false, canAsk: false, wantsFooter: true };
  },
  replacesOutput: () => true,
  scratchDirs: (env) => [join(userDir(env), "memories")],
  addedDirs,
  resultOf,
  contextUsed,
  locate: (event, env, known) => ({ ...locate(event, env, known), name: threadName(event.sessionId, env) }),
  sighting,
  shellSession: (env) => env.CODEX_SESSION_ID ?? env.CODEX_THREAD_ID,
  resumeCommand: (id) => ["codex", "resume", id],
  emptyInput: /\n›[ ]*\n[ ─]*(?:\n.*){1,3}$/,
  channel: () => import("./channel.ts"),
  render(verdict, event) {
    if (verdict.response === undefined || event.kind !== "tool-end") return renderHookOutput(verdict, event);
    const exitCode = resultOf(event.transcript ?? "", event.call.id)?.exitCode;
    const reason = resultAsText(verdict, exitCode === undefined ? undefined : `Exit code: ${exitCode}`);
    return renderHookOutput({ decision: { kind: "block", reason }, toUser: verdict.toUser }, event);
  },
};
