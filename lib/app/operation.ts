import * as v from "valibot";
import { oneLine } from "../base/printable.ts";
import type { App, Call, Caller, Context } from "./app.ts";
import { AppError } from "./errors.ts";
import { masked } from "./masked.ts";
import { withStore } from "./open_store.ts";

type Schema = v.GenericSchema;

interface Description<In extends Schema, Out extends Schema> {
  name: string;
  input: In;
  output: Out;
  /** No agent may call one that is the user's. */
  caller: "anyone" | "user";
}

interface Definition<In extends Schema, Out extends Schema, With> extends Description<In, Out> {
  run(context: With, input: v.InferOutput<In>): v.InferOutput<Out> | Promise<v.InferOutput<Out>>;
}

export interface Operation<In extends Schema = Schema, Out extends Schema = Schema> extends Description<In, Out> {
  /** Checks the input and the caller, then runs it. */
  call(app: App, caller: Caller, input: unknown): Promise<v.InferOutput<Out>>;
}

export function operation<In extends Schema, Out extends Schema>(
  { run, ...description }: Definition<In, Out, Context>,
): Operation<In, Out> {
  return storelessOperation({
    ...description,
    run: (call, input) => withStore(call, (store) => run({ ...call, store }, input)),
  });
}

/** For one that must work where the store cannot be opened. */
export function storelessOperation<In extends Schema, Out extends Schema>(
  { run, ...description }: Definition<In, Out, Call>,
): Operation<In, Out> {
  return {
    ...description,
    async call(app, caller, input) {
      const output = parseInput(description.input, input);
      await authorize(app, caller, description);
      return masked(await run({ ...app, caller }, output));
    },
  };
}

export function parseInput<In extends Schema>(schema: In, input: unknown): v.InferOutput<In> {
  const { success, output, issues } = v.safeParse(schema, input, { abortEarly: true });
  if (success) return output;
  throw new AppError("invalid", oneLine(`Wrong ${v.getDotPath(issues[0]) ?? "input"}: ${issues[0].message}.`));
}

/** The one check of who may call. A front end also runs it before it asks another machine, which cannot see who asks. */
export async function authorize(app: App, caller: Caller, asked: Description<Schema, Schema>): Promise<void> {
  if (asked.caller === "anyone") return;
  const { agentBehind } = await import("./caller.ts");
  const agent = await withStore(app, (store) => agentBehind({ ...app, caller, store }));
  if (!agent) return;
  throw new AppError(
    "forbidden",
    `\`handback ${asked.name}\` is the user's to run, and this is a process of ${
      oneLine(`${agent.host} ${agent.id}`)
    }. Run it in a terminal of your own.`,
  );
}
