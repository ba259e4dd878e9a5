import { statSync } from "node:fs";
import { resolve } from "node:path";
import { judgeCommand } from "../../features/guard/judge_command.ts";
import { localGuardEnv } from "../../features/guard/local_env.ts";
import { protectedParts } from "../../../adapters/hosts.ts";
import { projectRoot } from "../../base/project_root.ts";
import type { Dialect } from "../../shell/model.ts";
import { parseCommand } from "../../shell/parse.ts";
import { lineThatCounts } from "../../features/proof/plan.ts";
import { explainProof, type Proof, recogniseTestRun, type TestRun } from "../../features/proof/runs/recognise.ts";
import { printable } from "../../base/printable.ts";
import { type Command, type ExitCode, jsonFlag, UsageError } from "../command.ts";
import { currentConfig } from "../current_config.ts";
import { readStdinInput, refuseTerminalInput } from "../input.ts";
import { paint, print, printJson } from "../output.ts";

const MAX_BYTES = 8 * 1024 * 1024;

/** The fields of a run that `--json` promises. */
function pick({ proves, why, partial, dirs, writesBefore, writesAfter, rerun }: TestRun): Proof & Partial<TestRun> {
  return { proves, why, partial, dirs, writesBefore, writesAfter, rerun };
}

export const command: Command = {
  maxOperands: 0,
  about: "Judges the shell command on stdin as the hook does. Never runs it. Exits 1 if the guard would stop it.",
  flags: {
    shell: { help: "Default: bash", value: "SHELL", choices: ["bash", "powershell"] },
    cwd: { help: "The folder that it would run in. Default: this one", value: "DIR" },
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
    const { guard: settings, tests: { commands } } = (await currentConfig(cwd)).config;
    const shellEnv = localGuardEnv({
      root: projectRoot(cwd),
      env: process.env,
      hosts: protectedParts,
      writeRoots: settings.writeRoots,
    });
    const script = parseCommand(text, (args.value("shell") ?? "bash") as Dialect, shellEnv, cwd, {
      wrappers: settings.wrappers,
    });
    const findings = judgeCommand(text, script, shellEnv, settings);
    const guard = { verdict: findings.length > 0 ? "stop" : "pass", findings, unread: script.problem };
    const run = recogniseTestRun(script, shellEnv, commands);
    const bySummary = run !== undefined && run.view.keeps !== "some" && !run.view.quotes && !run.view.elsewhere;
    const tests = run ? { ...pick(run), bySummary } : explainProof(script, shellEnv, commands);

    if (args.has("json")) printJson({ guard, tests });
    else {
      print(`guard: ${paint(findings.length > 0 ? "red" : "green", guard.verdict)}`);
      if (guard.unread) print(`  judged by its words alone, because ${printable(guard.unread)}`);
      for (const { rule, part, loss, instead } of findings) {
        print(printable(`  ${part}  [${rule}]\n    would cost ${loss}\n    instead: ${instead}`));
      }
      const label = tests.proves
        ? paint("green", "counts")
        : paint("yellow", bySummary ? "counts if its output shows the runner's summary" : "does not count");
      print(`tests: ${label}: ${printable(tests.why)}`);
      if (run && !run.proves) {
        print(`  ${bySummary ? "to be sure" : "run instead"}: ${printable(lineThatCounts(run, text))}`);
      }
    }
    return findings.length > 0 ? 1 : 0;
  },
};
