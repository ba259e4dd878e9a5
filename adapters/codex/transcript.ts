import { headOf } from "../../lib/system/json_lines.ts";

// The first line runs to many kilobytes of instructions; the fields that we need stand before them.
const META_BYTES = 8 * 1024;

/** Neither the payload nor the environment tells `codex exec` from the terminal app. The transcript's first line does. */
export function isInteractive(transcript: string | undefined): boolean {
  const [meta = ""] = headOf(transcript ?? "", META_BYTES).split("\n", 1);
  const field = (name: string): string | undefined => new RegExp(`"${name}":\\s*"([^"]*)"`).exec(meta)?.[1];
  return ["cli", "vscode"].includes(field("source") ?? "") && (field("thread_source") ?? "user") === "user";
}
