import { mayWriteFiles, subcommandOf } from "./effect.ts";
import type { Call, Script } from "./model.ts";
import { absolutePath } from "./paths.ts";

const SHOWS_FILES = /^(?:cat|bat|head|tail|sed|nl|awk|less|jq|yq|diff|rg|grep|type|get-content)$/;
const MAX_SHOWN = 20;

/** The files whose content a command may print. Some of the words are no files at all, which does no harm. */
export function filesShown({ calls }: Script): string[] {
  return calls.filter(({ program }) => SHOWS_FILES.test(program))
    .flatMap(({ args, cwd }) =>
      args.slice(-MAX_SHOWN).flatMap(({ text }) => /^[^-][^\n]{0,300}$/.test(text) && absolutePath(text, cwd) || [])
    )
    .slice(-MAX_SHOWN);
}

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
