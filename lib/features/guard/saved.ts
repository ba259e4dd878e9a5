import { basename, join } from "node:path";
import type { Call } from "../../shell/model.ts";
import { readOptions } from "../../shell/options.ts";
import { absolutePath } from "../../shell/paths.ts";
import { isWithin } from "../../base/within.ts";
import { readGitCall } from "./git_call.ts";
import type { Context } from "./rule.ts";
import type { AtRiskFile } from "./at_risk.ts";

/** Leaves out what an earlier step of the same line has stashed, committed, copied or moved to safety. */
export function unsaved(atRisk: AtRiskFile[], { earlier, guardEnv }: Context): AtRiskFile[] {
  if (atRisk.length === 0) return atRisk;
  const kept = new Set<AtRiskFile["kind"]>();
  let staged = false;
  const copied: string[] = [];
  for (const call of earlier) {
    if (call.place !== "local") continue;
    if (call.program === "cp" || call.program === "mv") copied.push(...sourcesOf(call).map(guardEnv.real));
    if (call.program !== "git") continue;
    const { subcommand, options, dir } = readGitCall(call);
    if (!dir || guardEnv.gitTopLevel(guardEnv.real(dir)) !== guardEnv.gitTopLevel(atRisk[0]!.path)) continue;
    const given = options("-m --message -F");
    const [first, ...more] = given.operands.map(({ text }) => text);
    if (subcommand === "add") staged ||= given.has("-A", "--all") || first === ".";
    if (subcommand === "commit" && (staged || given.has("-a", "--all"))) kept.add("changed");
    if (subcommand === "commit" && staged) kept.add("untracked");
    if (subcommand !== "stash") continue;
    if (["pop", "apply", "drop", "clear"].includes(first ?? "")) kept.clear();
    else if (first === undefined || first === "save" || (first === "push" && more.length === 0)) {
      kept.add("changed");
      if (given.has("-u", "--include-untracked", "-a", "--all")) kept.add("untracked");
      if (given.has("-a", "--all")) kept.add("ignored");
    }
  }
  return atRisk.filter(({ path, kind }) => !kept.has(kind) && !copied.some((source) => isWithin(path, source)));
}

/** Where the things came from that earlier steps of the line moved to `path` or under it. */
export function movedInto(path: string, { earlier, guardEnv }: Context): string[] {
  return earlier.filter((call) => call.program === "mv" && call.place === "local").flatMap((call) => {
    const to = absolutePath(call.args.at(-1)?.text ?? "", call.cwd);
    if (to === undefined) return [];
    return sourcesOf(call).filter((from) =>
      isWithin(guardEnv.real(to), path) || join(guardEnv.real(to), basename(from)) === path
    );
  }).map(guardEnv.real);
}

function sourcesOf({ args, cwd }: Call): string[] {
  return readOptions(args).operands.slice(0, -1).flatMap(({ text }) => absolutePath(text, cwd) ?? []);
}
