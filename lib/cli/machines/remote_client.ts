import type * as v from "valibot";
import { authorize, type Operation } from "../../app/operation.ts";
import { callThrough } from "../../app/remote/call.ts";
import { overSsh } from "../../app/remote/route.ts";
import { localApp, thisProcess } from "../local.ts";

export async function callOn<In extends v.GenericSchema, Out extends v.GenericSchema>(
  machine: string,
  operation: Operation<In, Out>,
  input: v.InferInput<In>,
  timeout?: number,
  signal?: AbortSignal,
): Promise<v.InferOutput<Out>> {
  await authorize(localApp(), thisProcess(), operation);
  return callThrough(overSsh(machine), operation, input, timeout, signal);
}
