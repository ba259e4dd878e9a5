import { dirname } from "node:path";
import type { Config } from "../config/config.ts";
import type { Tool } from "../model/event.ts";
import type { CallFacts } from "../hook/facts.ts";
import type { Delivery } from "../hook/part.ts";
import { actsOutside, mayWriteFiles, programMayWrite, subcommandOf } from "../shell/effect.ts";
import { type Call, isKnown, type Script, shown, type Word } from "../shell/model.ts";
import { readOptions } from "../shell/options.ts";
import { localShellEnv } from "../shell/local_env.ts";
import { parseCommand } from "../shell/parse.ts";
import { patchedFiles } from "../shell/patch.ts";
import { absolutePath } from "../shell/paths.ts";
import { once } from "../base/memo.ts";
import { realPath } from "../base/project_root.ts";
import { recogniseTestRun, type TestRun } from "../features/proof/runs/recognise.ts";
import { type Footprint, pathMark, treesOf } from "./footprint.ts";

const MAX_PATHS = 50;
/** Programs whose operands are the files that they change. `eslint a.ts` names a file too, but may only read it. */
const EDITORS = /^(?:g?sed|perl|tee|mv|rm|truncate|patch|ed|set-content|add-content|out-file|remove-item|move-item)$/;

export function shellFacts(
  tool: Extract<Tool, { kind: "shell" }>,
  { event, env }: Delivery,
  root: string,
  config: Config,
): CallFacts {
  const shellEnv = localShellEnv(env);
  const script = once(() =>
    parseCommand(tool.command, tool.dialect, shellEnv, event.cwd, { wrappers: config.guard.wrappers })
  );
  const testRun = once(() => recogniseTestRun(script(), shellEnv, config.tests.commands));
  return {
    script,
    testRun,
    statusRequest: () => statusRequestIn(script()),
    onlyReads: () => !script().problem && script().calls.every(isPlainRead),
    footprint: once(() => footprintOf(script(), testRun(), root)),
  };
}

function statusRequestIn({ calls }: Script): { task?: string } | undefined {
  // Run from source, the program is `deno run … main.ts`.
  const call = calls.find(({ program, args }) =>
    args.some(({ text }) => text === "status") &&
    (program.startsWith("handback") || args.some(({ text }) => text === process.argv[1]))
  );
  const task = call && readOptions(call.args, "--task").value("--task")?.text;
  return call && { task: task && shown(task) };
}

/** Stricter than "writes no file here": `git push`, `curl` and a command on another machine reach further. */
function isPlainRead(call: Call): boolean {
  if (call.program === "git") {
    return /^(?:status|diff|log|show|blame|grep|ls-files|rev-parse)$/.test(subcommandOf(call)[0] ?? "") &&
      !mayWriteFiles(call);
  }
  return call.place === "local" && !call.wraps && !mayWriteFiles(call) && !/^(?:curl|handback)$/.test(call.program);
}

function footprintOf({ calls, problem }: Script, run: TestRun | undefined, root: string): Footprint | undefined {
  const acts = calls.some(actsOutside);
  const writes = problem !== undefined || calls.some(mayWriteFiles);
  if (!acts && !run && !writes) return undefined;
  const local = calls.filter((call) => call.place === "local");
  const paths = local.flatMap((call) => resolved(targetsOf(call), call)).slice(0, MAX_PATHS).map(realPath);
  const named = local.flatMap((call) => resolved(call.args.filter(({ text }) => text.includes("/")), call));
  const onlyTests = run && !run.writesBefore && !run.writesAfter;
  return {
    kind: onlyTests || !writes ? "bystander" : "shell",
    trees: treesOf([...local.flatMap((call) => call.cwd ?? []), ...paths.map((path) => dirname(path)), ...named], root),
    paths: onlyTests ? [] : paths.map(pathMark),
    acts,
    pushes: calls.some((call) => call.program === "git" && !call.masked && subcommandOf(call)[0] === "push"),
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
