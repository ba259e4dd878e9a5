import { processWithId } from "../../lib/base/processes.ts";
import type { Adapter } from "../../lib/model/adapter.ts";
import { readPluginEvent, renderForPlugin } from "../common/plugin_events.ts";
import { readCall } from "./tools.ts";

export const adapter: Adapter = {
  parse: (payload) => readPluginEvent(payload, readCall),
  capabilities({ name }, { HANDBACK_PI_MODE: mode }) {
    const attended = mode === "tui";
    return {
      attended,
      mayBeAttended: mode === "rpc",
      blockKeepsAnswer: attended,
      canAsk: attended,
      dropsContext: name !== "UserPromptSubmit" && name !== "PostToolUse",
    };
  },
  replacesOutput: () => true,
  scratchDirs: () => [],
  locate: (_event, env) => ({
    process: Number(env.HANDBACK_PI_PID) > 0 ? processWithId(Number(env.HANDBACK_PI_PID)) : undefined,
    env,
  }),
  shellSession: (env) => env.PI_SESSION_ID,
  resumeCommand: (id) => ["pi", "--session", id],
  emptyInput: /\n─{3}.*\n *\n─{3}.*(?:\n.*){0,6}$/,
  renderAnswer: (answer) => answer,
  render: renderForPlugin,
};
