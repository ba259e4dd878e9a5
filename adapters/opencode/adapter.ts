import { join } from "node:path";
import { processWithId } from "../../lib/base/processes.ts";
import type { Adapter } from "../../lib/model/adapter.ts";
import { parseEvent } from "./events.ts";
import { dataDir } from "./paths.ts";
import { PICKER } from "./tools.ts";

export const adapter: Adapter = {
  parse: parseEvent,
  capabilities({ name }, { HANDBACK_OPENCODE_MODE: mode }) {
    const attended = mode === "terminal";
    return {
      attended,
      mayBeAttended: mode !== "headless",
      blockKeepsAnswer: attended,
      canAsk: false,
      picker: attended ? PICKER : undefined,
      dropsContext: name !== "UserPromptSubmit" && name !== "PostToolUse",
    };
  },
  replacesOutput: () => true,
  attachesFiles: true,
  scratchDirs: (env) => ["plans", "tool-output"].map((name) => join(dataDir(env), name)),
  locate: (_event, env) => ({
    process: Number(env.OPENCODE_PID) > 0 ? processWithId(Number(env.OPENCODE_PID)) : undefined,
    env,
  }),
  shellSession: (env) => env.HANDBACK_OPENCODE_SESSION,
  resumeCommand: (id) => ["opencode", "--session", id],
  // A wide screen has a sidebar to the right of the input.
  emptyInput: /\n(?: *┃(?: {20}.*| *)\n){3} *┃ +\S.* · .*\n *╹▀{3}.*(?:\n.*){0,6}$/,
  renderAnswer: (answer) => answer,
  render: ({ decision, toAgent, toUser, response }) => ({
    ...response !== undefined && { response },
    ...decision && { decision: decision.kind, reason: decision.reason },
    ...toAgent && { additionalContext: toAgent },
    ...toUser && { systemMessage: toUser },
  }),
};
