import * as v from "valibot";
import { answers, openItem } from "../../app/answer/answer.ts";
import { stop } from "../../app/answer/steer.ts";
import { board } from "../../app/board.ts";
import { diff } from "../../app/diff.ts";
import { digest } from "../../app/digest.ts";
import { AppError } from "../../app/errors.ts";
import { candidates } from "../../app/find_session.ts";
import { glance } from "../../app/glance.ts";
import { history } from "../../app/history.ts";
import { dismiss, restore, settled } from "../../app/inbox.ts";
import { jump } from "../../app/jump.ts";
import type { Operation } from "../../app/operation.ts";
import { show } from "../../app/show.ts";
import { previewRedo, previewUndo, redo, undo } from "../../app/undo.ts";
import { wait } from "../../app/verdict/wait.ts";
import { here } from "../client.ts";
import { type Command, type ExitCode, UsageError } from "../command.ts";
import { readStdinInput } from "../input.ts";
import { printJson } from "../output.ts";

const MAX_REQUEST_BYTES = 1024 * 1024;
const SERVED: Operation[] = [
  ...[candidates, board, glance, history, show, diff, digest, dismiss, restore, settled, jump, wait, stop],
  ...[previewUndo, undo, previewRedo, redo, openItem, ...Object.values(answers)],
];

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
    const operation = request.success && SERVED.find(({ name }) => name === request.output.operation);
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
