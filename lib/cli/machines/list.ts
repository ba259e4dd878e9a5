import type * as v from "valibot";
import type { Operation } from "../../app/operation.ts";
import { messageOf } from "../../base/errors.ts";
import { oneLine } from "../../base/printable.ts";
import { projectRoot } from "../../base/project_root.ts";
import { loadConfig } from "../../config/load.ts";
import { printError } from "../output.ts";

/** A list must not wait for one slow machine. */
const LIST_MS = 3000;

export interface Gathered<Row> {
  rows: Row[];
  /** A sentence for each machine that did not answer. */
  missing: string[];
}

export async function configuredMachines(): Promise<string[]> {
  return [...new Set((await loadConfig(projectRoot("."), process.env)).config.machines)];
}

/** The rows of the other machines, which are asked side by side. Each row is given its machine. */
export async function askOthers<In extends v.GenericSchema, Row extends object>(
  operation: Operation<In, v.GenericSchema<Row[]>>,
  input: v.InferInput<In>,
): Promise<Gathered<Row>> {
  const machines = await configuredMachines();
  if (machines.length === 0) return { rows: [], missing: [] };
  const { callOn } = await import("./remote_client.ts");
  const results = await Promise.allSettled(
    machines.map(async (machine) =>
      (await callOn(machine, operation, input, LIST_MS)).map((row) => ({ ...row, machine }))
    ),
  );
  return {
    rows: results.flatMap((result) => result.status === "fulfilled" ? result.value : []),
    missing: results.flatMap((result) => result.status === "rejected" ? oneLine(messageOf(result.reason), 400) : []),
  };
}

export function reportMissing(missing: readonly string[]): void {
  for (const sentence of missing) printError(`handback: ${sentence}`);
}
