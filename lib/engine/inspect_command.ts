import type { Config } from "../config/config.ts";
import type { Event, Tool } from "../model/event.ts";
import { fileMark } from "../model/guard.ts";
import { mayPrintSecret } from "../shell/may_print_secret.ts";
import { filesShown, onlyReads } from "../shell/only_reads.ts";
import { parseCommand } from "../shell/parse.ts";
import { endsByItself, labelOf } from "../shell/summary.ts";
import { type CallContext, isolatedAsync } from "./context.ts";
import type { Inspection } from "./inspection.ts";

/** The programs that can make something here which git does not see. */
const MAY_MAKE = /^(?:scp|createdb|psql|mysql|mariadb|sqlite3?|duckdb|docker|podman|nerdctl|finch)$/;

export async function inspectCommand(
  context: CallContext<Event>,
  { command, dialect }: Extract<Tool, { kind: "shell" }>,
  root: string,
  config: Config,
): Promise<Inspection> {
  const shellEnv = await context.files.shellEnv();
  const script = parseCommand(command, dialect, shellEnv, context.event.cwd, { wrappers: config.guard.wrappers });
  const reads = onlyReads(script);
  // A command that only reads is a test run only if the config calls it one.
  const tests = reads && config.tests.commands.length === 0
    ? undefined
    : await isolatedAsync(context, "tests gate", async () => {
      const { planOf, recogniseTestRun } = await import("../features/proof/plan.ts");
      const run = recogniseTestRun(script, shellEnv, config.tests.commands);
      return { run, plan: run && planOf(run, command) };
    });
  const checks = reads && !/\bgit\b.*\b(?:log|rev-parse)\b/.test(command) ? undefined : await isolatedAsync(
    context,
    "tests gate",
    async () => (await import("../features/proof/checks/plan.ts")).planChecks(script),
  );
  const run = tests?.run;
  const runners = run && !run.tentative ? run.runners : [];
  const known = reads && runners.length === 0 ? {} : await isolatedAsync(context, "workspace", async () => {
    const { commandFootprint } = await import("../workspace/command_footprint.ts");
    return { footprint: commandFootprint(script, runners, shellEnv, context.files, root) };
  });
  return {
    ...tests,
    ...known ?? { footprint: { kind: "shell", trees: [root], paths: [] } },
    script,
    checks,
    job: {
      label: labelOf(script),
      ends: endsByItself(script, checks?.some(({ kind }) => kind !== "history") === true) || undefined,
    },
    onlyReads: reads,
    mayPrintSecret: mayPrintSecret(script),
    reads: filesShown(script).map(fileMark),
    making: script.calls.some(({ place, program }) => place !== "local" || MAY_MAKE.test(program))
      ? await isolatedAsync(
        context,
        "guard",
        async () => (await import("../features/guard/made.ts")).makingOf(script, command, shellEnv),
      )
      : undefined,
    status: command.includes("status") && !reads
      ? await isolatedAsync(
        context,
        "footer",
        async () => (await import("../features/footer/request.ts")).statusRequestIn(script),
      )
      : undefined,
  };
}
