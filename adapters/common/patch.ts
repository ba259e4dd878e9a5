import { resolve } from "node:path";
import type { Tool } from "../../lib/model/event.ts";
import { filesDroppedBy, patchedFiles } from "../../lib/shell/patch.ts";

/** The `apply_patch` tool, which hosts offer to OpenAI's models. */
export function patchTool(patch: string, input: unknown, cwd: string): Tool {
  const { deletes, replaces } = filesDroppedBy(patch);
  const whole = (paths: string[]): string[] => paths.map((path) => resolve(cwd, path));
  return { kind: "edit", paths: whole(patchedFiles(patch)), input, deletes: whole(deletes), replaces: whole(replaces) };
}
