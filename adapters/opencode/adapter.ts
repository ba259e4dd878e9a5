import { join } from "node:path";
import type { Adapter } from "../../lib/model/adapter.ts";
import { inShellFolder } from "../common/payload.ts";
import { readPluginEvent, renderForPlugin } from "../common/plugin_events.ts";
import { hasMiniIn, locate } from "./locate.ts";
import { dataDir } from "./paths.ts";
import { PICKER, readCall } from "./tools.ts";

export const adapter: Adapter = {
  parse: (payload) => inShellFolder(readPluginEvent(payload, readCall), payload, "workdir"),
  capabilities({ name, cwd }, env) {
    const { HANDBACK_OPENCODE_MODE: mode, HANDBACK_OPENCODE_SERVER: isVersion2 } = env;
    const attended = mode === "terminal" || (mode === "server" && Boolean(isVersion2) && hasMiniIn(cwd, env));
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
  scratchDirs: (env) => ["plans", "tool-output"].map((name) => join(dataDir(env), name)),
  locate,
  shellSession: (env) => env.HANDBACK_OPENCODE_SESSION ?? env.OPENCODE_SESSION_ID,
  resumeCommand: (id) => ["opencode", "--session", id],
  // A wide screen has a sidebar to the right of the input.
  emptyInput: /\n(?: *┃(?: {20}.*| *)\n){3} *┃ +\S.* · .*\n *╹▀{3}.*(?:\n.*){0,6}$/,
  renderAnswer: (answer) => answer,
  render: renderForPlugin,
};
