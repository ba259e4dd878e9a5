// Built from Cursor's documented contract. It has never been run against Cursor itself.
import { join } from "node:path";
import type { Adapter } from "../../lib/model/adapter.ts";
import { parseEvent } from "./events.ts";
import { userDir } from "./paths.ts";

export const adapter: Adapter = {
  parse: parseEvent,
  capabilities: ({ name }) => ({
    // No event tells the editor from a headless run, so no stop is blocked unless the user asks for that.
    attended: false,
    mayBeAttended: true,
    blockKeepsAnswer: false,
    // "ask" is accepted before a tool call, and not enforced.
    canAsk: false,
    dropsContext: name !== "sessionStart" && name !== "postToolUse",
  }),
  startDir: (env) => env.CURSOR_PROJECT_DIR || undefined,
  replacesOutput: () => false,
  scratchDirs: (env) => ["plans", "projects"].map((name) => join(userDir(env), name)),
  locate: (_event, env) => ({ env }),
  shellSession: () => undefined,
  shellMarker: "CURSOR_AGENT",
  resumeCommand: (id) => ["cursor-agent", "--resume", id],
  render: ({ decision, toAgent }) => ({
    ...decision?.kind === "block" && { followup_message: decision.reason },
    // Users report that only user_message reaches the model.
    ...decision?.kind === "deny" &&
      { permission: "deny", user_message: decision.reason, agent_message: decision.reason },
    ...toAgent && { additional_context: toAgent },
  }),
};
