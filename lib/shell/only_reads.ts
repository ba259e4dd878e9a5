import { mayWriteFiles, subcommandOf } from "./effect.ts";
import type { Call, Script } from "./model.ts";

/** Whether every program of a command is known to change nothing, here or anywhere. */
export function onlyReads({ problem, calls }: Script): boolean {
  return !problem && calls.every(isPlainRead);
}

/** Stricter than "writes no file here": `git push`, `curl` and a command on another machine reach further. */
function isPlainRead(call: Call): boolean {
  if (call.program === "git") {
    return /^(?:status|diff|log|show|blame|grep|ls-files|rev-parse)$/.test(subcommandOf(call)[0] ?? "") &&
      !mayWriteFiles(call);
  }
  return call.place === "local" && !call.wraps && !mayWriteFiles(call) && !/^(?:curl|handback)$/.test(call.program);
}
