import { check } from "../../app/verdict/check.ts";
import { oneLine } from "../../base/printable.ts";
import { here } from "../client.ts";
import { ABOUT_SESSION, type Command, type ExitCode, jsonFlag } from "../command.ts";
import { paint, print, printJson } from "../output.ts";
import { describeProblems } from "../problem_view.ts";

export const command: Command = {
  operands: "[SESSION]",
  maxOperands: 1,
  about: "Judges this checkout as it is now, whoever changed it, or else one session's latest turn.\n" +
    "Exits 1 on failed, unverified or weakened tests, a false claim, a BROKEN report or an open turn.\n" +
    ABOUT_SESSION,
  flags: { "allow-weakened": { help: "Accept tests that were deleted, skipped or loosened" }, json: jsonFlag },
  examples: [
    ['claude -p "Fix the bug" && handback check', "fail a script on a false claim or untested work"],
    ["handback check --json", "the same, with the problems as data"],
  ],
  async run(args): Promise<ExitCode> {
    const [name] = args.positionals;
    const checked = await here(check, { session: name, allowWeakened: args.has("allow-weakened") });
    const { ok, host, session, tests, problems } = checked;
    if (args.has("json")) printJson({ ok, session, tests, problems });
    else {
      const what = name === undefined ? "this checkout" : oneLine(`${host} ${session}`);
      print(`${ok ? paint("green", "ok") : paint("red", "not ok")}: ${what}, tests ${tests}`);
      for (const line of describeProblems(problems)) print(line);
      if (problems.some(({ rule }) => rule === "tests.weakened")) print("If that was meant, add --allow-weakened.");
    }
    return ok ? 0 : 1;
  },
};
