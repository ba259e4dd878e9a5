import { maskSecrets } from "../../base/secrets.ts";
import type { RunPlan } from "../../model/run.ts";
import type { TestRun } from "./runs/recognise.ts";

export { recogniseTestRun } from "./runs/recognise.ts";

const MAX_COMMAND_LENGTH = 2000;

const MAX_HINTED_LENGTH = 280;

export function planOf(run: TestRun, command: string): RunPlan {
  const { proves, partial, dirs, writesAfter, view, suites, scope, tentative, onlyTests } = run;
  const masked = (text: string): string => maskSecrets(text).slice(0, MAX_COMMAND_LENGTH);
  return {
    command: masked(command),
    proves,
    partial,
    dirs,
    writesAfter,
    view,
    suites,
    scope: { ...scope, paths: scope.paths.map(masked), names: scope.names.map(masked) },
    tentative,
    onlyTests,
    rerun: proves ? undefined : masked(lineThatCounts(run, command)),
  };
}

/** The agent's own line where that can be mended, else the bare runner. */
export function lineThatCounts({ needsPipefail, rerun }: TestRun, command: string): string {
  const own = command.trim();
  return needsPipefail && own.length < MAX_HINTED_LENGTH && !own.includes("\n") ? `set -o pipefail; ${own}` : rerun;
}
