import { projectRoot } from "../../base/project_root.ts";
import { loadConfig } from "../../config/load.ts";

let isAsked = false;

/** A machine that is asked by another speaks only of itself, so two can list each other. */
export function speakOnlyOfThisMachine(): void {
  isAsked = true;
}

export async function configuredMachines(): Promise<string[]> {
  return isAsked ? [] : [...new Set((await loadConfig(projectRoot("."), process.env)).config.machines)];
}
