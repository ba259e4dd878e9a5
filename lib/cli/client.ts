// How a command calls an operation.
import type * as v from "valibot";
import type { Operation } from "../app/operation.ts";
import { localApp, thisProcess } from "./local.ts";

/** One machine's operations. */
export type Client = <In extends v.GenericSchema, Out extends v.GenericSchema>(
  operation: Operation<In, Out>,
  input: v.InferInput<In>,
) => Promise<v.InferOutput<Out>>;

export const here: Client = (operation, input) => operation.call(localApp(), thisProcess(), input);

/** Null stands for this machine. */
export function clientOf(machine: string | null): Client {
  if (machine === null) return here;
  return async (operation, input) => (await import("./machines/remote_client.ts")).callOn(machine, operation, input);
}
