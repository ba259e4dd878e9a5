import { join } from "node:path";
import type { Adapter } from "../../lib/model/adapter.ts";
import { notificationSequence } from "../../lib/model/verdict.ts";
import { processWithId } from "../../lib/base/processes.ts";
import { renderHookOutput } from "../common/render.ts";
import { activity } from "./activity.ts";
import { renderAnswer } from "./answer.ts";
import { parseEvent } from "./events.ts";
import { userDir } from "./paths.ts";
import { cardWithNote, PICKER } from "./tools.ts";
import { addedDirs, contextUsed, textBeforeCall } from "./transcript.ts";

export const adapter: Adapter = {
  parse: parseEvent,
  capabilities({ neverAsks }, { CLAUDE_CODE_SESSION_ATTENDED: flag, CLAUDE_CODE_ENTRYPOINT: entrypoint }) {
    const attended = flag ? flag === "1" : entrypoint === "cli";
    // With -p only the last answer is printed.
    return {
      attended,
      blockKeepsAnswer: attended,
      canAsk: attended && !neverAsks,
      relaysAlerts: attended,
      picker: attended ? PICKER : undefined,
    };
  },
  startDir: (env) => env.CLAUDE_PROJECT_DIR || undefined,
  replacesOutput: ({ name }) => name !== "PostToolUseFailure",
  showsFailures: true,
  scratchDirs: (env) =>
    ["plans", "projects", "agent-memory", "jobs", "tasks", "teams", "todos"].map((name) => join(userDir(env), name)),
  addedDirs,
  textBeforeCall,
  contextUsed,
  locate: (_event, env) => ({
    process: Number(env.CLAUDE_PID) > 0 ? processWithId(Number(env.CLAUDE_PID)) : undefined,
    env,
  }),
  activity,
  shellSession: (env) => env.CLAUDE_CODE_SESSION_ID,
  resumeCommand: (id) => ["claude", "--resume", id],
  emptyInput: /\n─{3}.*\n❯\s*?\n─{3}.*(?:\n.*){0,12}$/,
  renderAnswer,
  render(verdict, event, payload) {
    const { cardNote, alert, response } = verdict;
    return {
      ...renderHookOutput(
        verdict,
        event,
        cardNote && !verdict.decision
          ? { updatedInput: cardWithNote(payload, cardNote) }
          : response === undefined
          ? {}
          : { updatedToolOutput: response },
      ),
      ...alert && { terminalSequence: notificationSequence(alert) },
    };
  },
};
