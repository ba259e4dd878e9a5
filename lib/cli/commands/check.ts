import { check } from "../../app/check.ts";
import { oneLine } from "../../base/printable.ts";
import { here } from "../client.ts";
import { ABOUT_SESSION, type Command, type ExitCode, jsonFlag } from "../command.ts";
import { paint, print, printJson } from "../output.ts";

export const command: Command = {
  operands: "[SESSION]",
  maxOperands: 1,
  about: "Exits 1 unless the latest turn ended with no false claim, and with tests passed, partial or not-needed.\n" +
    `${ABOUT_SESSION} Default: the latest session in this project.`,
  flags: { json: jsonFlag },
  examples: [
    ['claude -p "Fix the bug" && handback check', "fail a script on a false claim or untested work"],
    ["handback check --json", "the same, with the problems as data"],
  ],
  async run(args): Promise<ExitCode> {
    const { ok, host, session, tests, problems } = await here(check, { session: args.positionals[0] });
    if (args.has("json")) printJson({ ok, session, tests, problems });
    else {
      print(`${ok ? paint("green", "ok") : paint("red", "not ok")}: ${oneLine(`${host} ${session}`)}, tests ${tests}`);
      for (const { rule, message } of problems) print(`  ${oneLine(message, 600)} ${paint("dim", `[${rule}]`)}`);
    }
    return ok ? 0 : 1;
  },
};
