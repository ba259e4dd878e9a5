// An operation in another process. Its output is checked here, and made safe where it is shown, as ours is.
import * as v from "valibot";
import { oneLine } from "../../base/printable.ts";
import { AppError, ERROR_CODES } from "../errors.ts";
import type { Operation } from "../operation.ts";
import { type Route, runThrough, said } from "./route.ts";

const COMMAND_MS = 30_000;

const Refusal = v.object({ error: v.object({ code: v.picklist(ERROR_CODES), message: v.string() }) });

/** The other side cannot see who asks, so the caller has been checked already. */
export async function callThrough<In extends v.GenericSchema, Out extends v.GenericSchema>(
  route: Route,
  operation: Operation<In, Out>,
  input: v.InferInput<In>,
  timeout: number = COMMAND_MS,
  signal?: AbortSignal,
): Promise<v.InferOutput<Out>> {
  const { stdout, stderr } = await runThrough(route, { operation: operation.name, input }, timeout, signal);
  // A login script may print a greeting first.
  const json = /^[[{](?:\n|[\]}]\s*$)[^]*/m.exec(stdout)?.[0];
  const output: unknown = v.safeParse(v.pipe(v.string(), v.parseJson()), json).output;
  if (v.is(Refusal, output)) throw new AppError(output.error.code, said(route, output.error.message));
  if (v.is(operation.output, output)) return output;
  const why = json === undefined && stderr.trim()
    ? oneLine(stderr.replace(/^handback: /, ""), 300)
    : "its answer is not what handback prints.";
  throw new Error(said(route, why));
}
