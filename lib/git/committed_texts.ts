import type { Env } from "../base/paths.ts";
import { MAX_INPUT_BYTES } from "../base/run_sync.ts";
import { runGit } from "./run_git.ts";

/** Those of the texts that some file of HEAD holds. They go on stdin, where no other process can see them. */
export function textsInHead(top: string, texts: readonly string[], env: Env): Set<string> {
  const batches = [""];
  for (const text of texts.filter((one) => Buffer.byteLength(one) < MAX_INPUT_BYTES && !one.includes("\n"))) {
    if (Buffer.byteLength(batches.at(-1) + text) >= MAX_INPUT_BYTES) batches.push("");
    batches[batches.length - 1] += `${text}\n`;
  }
  const args = ["grep", "--fixed-strings", "--only-matching", "-h", "-I", "--no-line-number", "-f", "-", "HEAD", "--"];
  return new Set(
    batches.filter(Boolean).flatMap((input) => runGit(top, args, env, input)?.toString().split("\n") ?? []),
  );
}
