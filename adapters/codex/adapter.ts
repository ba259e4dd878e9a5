import { join } from "node:path";
import type { Adapter } from "../../lib/hook/adapter.ts";
import { renderHookOutput } from "../common/render.ts";
import { parseEvent } from "./events.ts";
import { userDir } from "./paths.ts";
import { isInteractive, resultOf } from "./transcript.ts";

export const adapter: Adapter = {
  parse: parseEvent,
  capabilities(event) {
    // No picker: Codex's returns at once, takes bare labels, and folds away the text above it.
    return { attended: isInteractive(event.transcript), blockKeepsAnswer: false };
  },
  scratchDirs: (env) => [join(userDir(env), "memories")],
  resultOf,
  render: (verdict, event) => renderHookOutput(verdict, event),
};
