import { AppError } from "../../app/errors.ts";
import { hookFaults } from "../../app/hook_faults.ts";
import { show } from "../../app/show.ts";
import { age } from "../../base/wording.ts";
import { here } from "../client.ts";
import { ABOUT_SESSION, type Command, type ExitCode, jsonFlag, turnIn } from "../command.ts";
import { locate } from "../machines/locate.ts";
import { paint, print, printError, printJson } from "../output.ts";
import { describeTurn } from "../turn_view.ts";

export const command: Command = {
  operands: "[SESSION]",
  maxOperands: 1,
  about: "Shows a session's last turn: every answer given, the files changed, the test runs and the findings.\n" +
    `${ABOUT_SESSION} Default: the latest session in this project.`,
  flags: { turn: { help: "An earlier turn, by its number", value: "N" }, json: jsonFlag },
  examples: [["handback show", "the latest session here"], ["handback show 3f2a --json", "one session, for a script"]],
  async run(args): Promise<ExitCode> {
    const { call, session } = await locate(args.positionals[0] || undefined);
    for (const { at, host, message } of (await here(hookFaults, {})).slice(-3)) {
      printError(`handback: a hook failed ${age(Date.now() - at)} ago (${host}): ${message}`);
    }
    const view = await call(show, { session, turn: turnIn(args) }).catch((error) => {
      // A project with nothing to show is a finding, and no bad usage.
      throw !session && error instanceof AppError && error.code === "no-session" ? new Error(error.message) : error;
    });
    if (args.has("json")) printJson(view);
    else print(describeTurn(view, (text) => paint("bold", text)).join("\n"));
    return 0;
  },
};
