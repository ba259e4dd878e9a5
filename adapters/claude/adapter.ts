import { join } from "node:path";
import type { Adapter } from "../../lib/hook/adapter.ts";
import { renderHookOutput } from "../common/render.ts";
import { parseEvent } from "./events.ts";
import { userDir } from "./paths.ts";
import { PICKER } from "./tools.ts";
import { addedDirs, textBeforeCall } from "./transcript.ts";

export const adapter: Adapter = {
  parse: parseEvent,
  capabilities({ neverAsks }, { CLAUDE_CODE_SESSION_ATTENDED: flag, CLAUDE_CODE_ENTRYPOINT: entrypoint }) {
    const attended = flag ? flag === "1" : entrypoint === "cli";
    // With -p only the last answer is printed.
    return {
      attended,
      blockKeepsAnswer: attended,
      canAsk: attended && !neverAsks,
      picker: attended ? PICKER : undefined,
    };
  },
  startDir: (env) => env.CLAUDE_PROJECT_DIR || undefined,
  scratchDirs: (env) => ["plans", "projects", "agent-memory", "tasks", "todos"].map((name) => join(userDir(env), name)),
  addedDirs,
  textBeforeCall,
  render: (verdict, event) => renderHookOutput(verdict, event),
};
