import * as v from "valibot";
import { AppError } from "../../app/errors.ts";
import type { Operation } from "../../app/operation.ts";
import { SERVED } from "../../app/remote/served.ts";
import { here } from "../client.ts";
import { type Command, type ExitCode, UsageError } from "../command.ts";
import { readStdinInput } from "../input.ts";
import { printJson } from "../output.ts";

const MAX_REQUEST_BYTES = 1024 * 1024;

const Request = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ operation: v.string(), input: v.optional(v.unknown(), {}) }),
);

export const command: Command = {
  maxOperands: 0,
  about: "Reads one request as JSON from stdin, and answers it for this machine alone. " +
    "A handback that lists this machine under `machines` runs it through ssh.",
  flags: {},
  examples: [[`echo '{"operation": "board"}' | handback remote`, "see what another machine is told"]],
  async run(): Promise<ExitCode> {
    const request = v.safeParse(Request, await readStdinInput("a request", MAX_REQUEST_BYTES));
    const operation = request.success &&
      Object.values<Operation>(SERVED).find(({ name }) => name === request.output.operation);
    if (!request.success || !operation) {
      throw new UsageError("stdin is no request that this version knows. Upgrade handback on both machines.");
    }
    try {
      printJson(await here(operation, request.output.input));
      return 0;
    } catch (error) {
      if (error instanceof AppError) printJson({ error: { code: error.code, message: error.message } });
      throw error;
    }
  },
};
