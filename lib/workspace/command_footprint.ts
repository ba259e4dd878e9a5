import { dirname } from "node:path";
import { fingerprint } from "../base/fingerprint.ts";
import { realPath } from "../base/project_root.ts";
import type { Footprint } from "../model/workspace.ts";
import { actsOutside, mayWriteFiles, programMayWrite, subcommandOf } from "../shell/effect.ts";
import { type Call, isKnown, type Script, type Word } from "../shell/model.ts";
import { readOptions } from "../shell/options.ts";
import { patchedFiles } from "../shell/patch.ts";
import { absolutePath } from "../shell/paths.ts";
import { treesOf } from "./footprint.ts";

const MAX_PATHS = 50;
/** Programs whose operands are the files that they change. `eslint a.ts` names a file too, but may only read it. */
const EDITORS = /^(?:g?sed|perl|tee|mv|rm|truncate|patch|ed|set-content|add-content|out-file|remove-item|move-item)$/;

/** Undefined for a command that changes nothing. `onlyTests`: its only steps that may write are test runners. */
export function commandFootprint({ calls, problem }: Script, onlyTests: boolean, root: string): Footprint | undefined {
  const acts = calls.some(actsOutside);
  const writes = problem !== undefined || calls.some(mayWriteFiles);
  if (!acts && !onlyTests && !writes) return undefined;
  const local = calls.filter((call) => call.place === "local");
  const paths = local.flatMap((call) => resolved(targetsOf(call), call)).slice(0, MAX_PATHS).map(realPath);
  const named = local.flatMap((call) => resolved(call.args.filter(({ text }) => text.includes("/")), call));
  const git = calls.filter((call) => call.program === "git");
  return {
    kind: onlyTests || !writes ? "bystander" : "shell",
    trees: treesOf([...local.flatMap((call) => call.cwd ?? []), ...paths.map((path) => dirname(path)), ...named], root),
    paths: onlyTests ? [] : paths.map(fingerprint),
    acts,
    pushes: git.some((call) => !call.masked && subcommandOf(call)[0] === "push"),
    commits: git.some((call) => /^(?:commit|cherry-pick|revert|am|rebase)$/.test(subcommandOf(call)[0] ?? "")),
  };
}

function targetsOf(call: Call): Word[] {
  const redirected = call.redirects.map(({ target }) => target);
  if (call.program === "apply_patch") {
    return patchedFiles(call.stdin?.text ?? call.args[0]?.text ?? "").map((text) => ({ text }));
  }
  if (call.program === "cp") return [...redirected, ...call.args.slice(-1)];
  return EDITORS.test(call.program) && programMayWrite(call)
    ? [...redirected, ...readOptions(call.args).operands]
    : redirected;
}

function resolved(words: Word[], { cwd }: Call): string[] {
  return words.slice(0, MAX_PATHS).flatMap(({ text }) =>
    isKnown(text) && text.length < 1024 ? absolutePath(text, cwd) ?? [] : []
  );
}
