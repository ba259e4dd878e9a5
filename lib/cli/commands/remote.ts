import * as v from "valibot";
import { withStore } from "../../app/open_store.ts";
import { type Command, type ExitCode, UsageError } from "../command.ts";
import { dispatch } from "../dispatch.ts";
import { readStdinInput } from "../input.ts";
import { speakOnlyOfThisMachine } from "../machines/list.ts";
import { printJson } from "../output.ts";
import { candidatesFor } from "../pick_session.ts";

const MAX_REQUEST_BYTES = 1024 * 1024;
const SERVED = [
  "board",
  "inbox",
  "history",
  "show",
  "diff",
  "undo",
  "redo",
  "approve",
  "deny",
  "reply",
  "jump",
] as const;

const requestSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.union([v.object({ argv: v.tupleWithRest([v.picklist(SERVED)], v.string()) }), v.object({ find: v.string() })]),
);

export const command: Command = {
  maxOperands: 0,
  about: "Reads one request as JSON from stdin, and answers it for this machine alone. " +
    "A handback that lists this machine under `machines` runs it through ssh.",
  flags: {},
  examples: [[`echo '{"argv": ["board"]}' | handback remote`, "see what another machine is told"]],
  async run(): Promise<ExitCode> {
    const request = v.safeParse(requestSchema, await readStdinInput("a request", MAX_REQUEST_BYTES));
    if (!request.success) {
      throw new UsageError("stdin is no request that this version knows. Upgrade handback on both machines.");
    }
    speakOnlyOfThisMachine();
    const { output } = request;
    if ("argv" in output) return dispatch(output.argv);
    printJson(withStore((store) => candidatesFor(store, output.find)));
    return 0;
  },
};
