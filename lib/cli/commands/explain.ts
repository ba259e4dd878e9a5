import { statSync } from "node:fs";
import { resolve } from "node:path";
import { hosts } from "../../../adapters/hosts.ts";
import { explain } from "../../app/explain.ts";
import { printable } from "../../base/printable.ts";
import { here } from "../client.ts";
import { type Command, type ExitCode, jsonFlag, UsageError } from "../command.ts";
import { readStdinInput, refuseTerminalInput } from "../input.ts";
import { paint, print, printError, printJson } from "../output.ts";

const MAX_BYTES = 8 * 1024 * 1024;

export const command: Command = {
  maxOperands: 0,
  about: "Judges the shell command on stdin as the hook does. Never runs it. Exits 1 if the guard would stop it.",
  flags: {
    shell: { help: "Default: bash", value: "SHELL", choices: ["bash", "powershell"] },
    cwd: { help: "The folder that it would run in. Default: this one", value: "DIR" },
    host: {
      help: "Whose folders for plans and notes are open. Default: all",
      value: "HOST",
      choices: Object.keys(hosts),
    },
    json: jsonFlag,
  },
  examples: [
    ["echo 'npm test | grep pass' | handback explain", "see why a run does not count"],
    ["handback explain --cwd api --json < command.txt", "judge a command, for a script"],
  ],
  async run(args): Promise<ExitCode> {
    const cwd = resolve(args.value("cwd") ?? ".");
    if (statSync(cwd, { throwIfNoEntry: false })?.isFile()) {
      throw new UsageError(`${cwd} is a file. Give --cwd the folder that the command would run in.`);
    }
    refuseTerminalInput("a command");
    const text = await readStdinInput("a command", MAX_BYTES);
    if (text.trim() === "") throw new UsageError("Stdin is empty. Give a command on it; `--help` has examples.");
    const shell = args.value("shell") === "powershell" ? "powershell" : "bash";
    const { guard, tests, instead, warnings } = await here(explain, {
      command: text,
      cwd,
      shell,
      host: args.value("host"),
    });
    const stops = guard.verdict === "stop";
    for (const warning of warnings) printError(`handback: ${printable(warning)}`);

    if (args.has("json")) printJson({ guard, tests });
    else {
      print(`guard: ${paint(stops ? "red" : "green", guard.verdict)}`);
      if (guard.mode === "off" || guard.mode === "observe") {
        print(`  guard.mode is "${guard.mode}", so it stops nothing`);
      }
      if (guard.unread) print(`  judged by its words alone, because ${printable(guard.unread)}`);
      for (const { rule, part, loss, instead } of guard.findings) {
        print(printable(`  ${part}  [${rule}]\n    would cost ${loss}\n    instead: ${instead}`));
      }
      const label = tests.proves
        ? paint("green", "counts")
        : paint("yellow", tests.bySummary ? "counts if its output shows the runner's summary" : "does not count");
      print(`tests: ${label}: ${printable(tests.why)}`);
      if (instead) {
        print(`  ${tests.bySummary ? "to be sure" : "run instead"}: ${printable(instead)}`);
      }
    }
    return stops ? 1 : 0;
  },
};
