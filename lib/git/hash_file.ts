import { parse } from "node:path";
import { onDisk } from "../base/file_names.ts";
import { MAX_INPUT_BYTES } from "../base/run_sync.ts";
import { runGit } from "./run_git.ts";

/** Has git read a file whose name this runtime cannot spell. `path` is absolute. */
export function hashByGit(path: string): string | undefined {
  const quoted = Array.from(Buffer.from(onDisk(path)), (byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");
  const args = ["hash-object", "--no-filters", "--stdin-paths"];
  return quoted.length < MAX_INPUT_BYTES - 3
    ? runGit(parse(path).root, args, process.env, `"${quoted}"\n`)?.toString().trim()
    : undefined;
}
