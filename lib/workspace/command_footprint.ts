import { dirname } from "node:path";
import type { Disk } from "../base/local_disk.ts";
import type { Footprint } from "../model/workspace.ts";
import { actsOutside, subcommandOf } from "../shell/effect.ts";
import { type Call, isKnown, type Script, type ShellEnv } from "../shell/model.ts";
import { absolutePath } from "../shell/paths.ts";
import { asksToFix, type Reach, REACHES, reachOf } from "../shell/reach.ts";
import { resolveScripts } from "../shell/resolve_scripts.ts";
import { taskCallOf } from "../shell/tasks.ts";
import { treesOf } from "./footprint.ts";
import { NamedTargets } from "./named_targets.ts";

const MAX_FOLDER_WORDS = 50;
/** Tasks that call one another could otherwise multiply without end. */
const MAX_TASKS = 16;
/** The name of a task that builds or checks. */
const CHECKING_TASK = /^(?:[\w-]+[:_-])?(?:build|compile|all|lint|type-?check|check|types|tsc)(?:$|[:_.-])/;
const FIXING_TASK = /fix|write|format|fmt|gen/;

/** Undefined for a command that changes nothing. `testRunners` are those of its calls that run tests. */
export function commandFootprint(
  script: Script,
  testRunners: readonly Call[],
  shellEnv: ShellEnv,
  disk: Disk,
  root: string,
): Footprint | undefined {
  const targets = new NamedTargets(disk);
  let tasks = 0;

  function reachOfScript({ calls, problem }: Script): Reach {
    return strongest([problem === undefined ? "none" : "unknown", ...calls.map(reachOfCall)]);
  }

  function reachOfCall(call: Call): Reach {
    const isLocal = call.place === "local";
    if (isLocal) targets.addRedirects(call);
    if (testRunners.includes(call)) return "bystander";
    if (isLocal && targets.addOperands(call)) return "named";
    if (call.place === "container" && call.redirects.length > 0) return "unknown";
    const reach = reachOf(call);
    const task = reach === "unknown" && isLocal ? taskCallOf(call) : undefined;
    if (!task || asksToFix(call) || ++tasks > MAX_TASKS) return reach;
    const steps = resolveScripts(call, shellEnv);
    const inside = steps.length > 0 ? strongest(steps.map(reachOfScript)) : "unknown";
    // Where its steps do not tell, the name of a task does. A bare `make` builds.
    const names = task.names.length === 0 && task.file === "make" ? ["build"] : task.names;
    const checks = names.length > 0 && names.every((name) => CHECKING_TASK.test(name) && !FIXING_TASK.test(name));
    return inside === "unknown" && checks ? "bystander" : inside;
  }

  const { calls } = script;
  const reach = strongest([reachOfScript(script), targets.incomplete ? "any" : "none"]);
  const paths = [...targets.paths];
  const acts = calls.some(actsOutside);
  if (reach === "none" && !acts && paths.length === 0) return undefined;
  const local = calls.filter((call) => call.place === "local");
  const git = calls.filter((call) => call.program === "git");
  return {
    kind: reach === "unknown" || reach === "any" ? "shell" : reach === "none" ? "named" : reach,
    trees: treesOf(
      [...local.flatMap((call) => call.cwd ?? []), ...paths.map((path) => dirname(path)), ...local.flatMap(pathsIn)],
      disk,
      root,
    ),
    paths,
    ...targets.moves.length > 0 && { moves: targets.moves },
    acts,
    pushes: git.some((call) => !call.masked && subcommandOf(call)[0] === "push"),
    commits: git.some((call) => /^(?:commit|cherry-pick|revert|am|rebase)$/.test(subcommandOf(call)[0] ?? "")),
  };
}

function strongest(reaches: Reach[]): Reach {
  return REACHES.findLast((reach) => reaches.includes(reach)) ?? "none";
}

/** The arguments that look like paths, and so may lead into another work tree. */
function pathsIn({ args, cwd }: Call): string[] {
  return args.filter(({ text }) => text.includes("/") && isKnown(text) && text.length < 1024)
    .slice(0, MAX_FOLDER_WORDS).flatMap(({ text }) => absolutePath(text, cwd) ?? []);
}
