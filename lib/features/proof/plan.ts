import { maskSecrets } from "../../base/secrets.ts";
import type { RunPlan } from "../../model/run.ts";
import type { TestRun } from "./runs/recognise.ts";

export { recogniseTestRun } from "./runs/recognise.ts";

const MAX_COMMAND_LENGTH = 2000;

export function planOf({ proves, partial, dirs, writesAfter }: TestRun, command: string): RunPlan {
  return { command: maskSecrets(command).slice(0, MAX_COMMAND_LENGTH), proves, partial, dirs, writesAfter };
}
