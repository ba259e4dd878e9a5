// An operation on another machine. Its output is checked here, and made safe where it is printed, as ours is.
import * as v from "valibot";
import { AppError, ERROR_CODES } from "../../app/errors.ts";
import { authorize, type Operation } from "../../app/operation.ts";
import { oneLine } from "../../base/printable.ts";
import { localApp, thisProcess } from "../local.ts";
import { runOn } from "./ssh.ts";

const Refusal = v.object({ error: v.object({ code: v.picklist(ERROR_CODES), message: v.string() }) });

export async function callOn<In extends v.GenericSchema, Out extends v.GenericSchema>(
  machine: string,
  operation: Operation<In, Out>,
  input: v.InferInput<In>,
  timeout?: number,
  signal?: AbortSignal,
): Promise<v.InferOutput<Out>> {
  await authorize(localApp(), thisProcess(), operation);
  const { stdout, stderr } = await runOn(machine, { operation: operation.name, input }, timeout, signal);
  // A login script may print a greeting first.
  const json = /^[[{](?:\n|[\]}]\s*$)[^]*/m.exec(stdout.toString())?.[0];
  const said: unknown = v.safeParse(v.pipe(v.string(), v.parseJson()), json).output;
  if (v.is(Refusal, said)) throw new AppError(said.error.code, `${machine}: ${said.error.message}`);
  if (v.is(operation.output, said)) return said;
  const why = json === undefined && stderr.trim()
    ? oneLine(stderr.replace(/^handback: /, ""), 300)
    : "its answer is not what handback prints.";
  throw new Error(`${machine}: ${why}`);
}
