import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { isatty } from "node:tty";
import { hosts } from "../../../adapters/hosts.ts";
import { audit, reportLines, reportPage, work, WORKER_VARIABLE } from "../../audit/audit.ts";
import { writeAtomically } from "../../base/atomic_write.ts";
import { messageOf } from "../../base/errors.ts";
import { headOf } from "../../base/json_lines.ts";
import { oneLine } from "../../base/printable.ts";
import { writeAll } from "../../base/stdio.ts";
import { type Command, type ExitCode, jsonFlag, sinceIn, UsageError } from "../command.ts";
import { paint, print, printError, printJson } from "../output.ts";

const MONTH_MS = 30 * 86_400_000;

export const command: Command = {
  operands: "[PATH…]",
  maxOperands: Infinity,
  about:
    "Judges the transcripts that your agents' hosts have kept, or those in the files and folders that you name.\n" +
    "It only reads, and needs no install.",
  flags: {
    since: { help: "Only what happened since then. Default: 30d, or any age with a PATH", value: "AGE" },
    host: {
      help: "Only this host's sessions",
      value: "HOST",
      choices: Object.keys(hosts).filter((name) => hosts[name]!.past),
    },
    project: { help: "Only the sessions that started in this folder", value: "DIR" },
    html: { help: "Also write the whole report as one page", value: "FILE" },
    json: jsonFlag,
  },
  examples: [
    ["handback audit", "what your agents did in the last 30 days"],
    ["handback audit --since 7d --project . --html audit.html", "this project's week, as a page"],
  ],
  async run(args): Promise<ExitCode> {
    if (process.env[WORKER_VARIABLE]) return (await work(process.env), 0);
    const paths = args.positionals.map((path) => resolve(path));
    const missing = paths.find((path) => !existsSync(path));
    if (missing) throw new UsageError(`${oneLine(missing)} does not exist. Name a transcript or a folder of them.`);
    const [project, page] = [args.value("project"), args.value("html")];
    // The flag's value is easily forgotten, and the next word may be a transcript.
    if (page !== undefined && !/^(?:\s*<|$)/.test(headOf(page, 100))) {
      throw new UsageError(`${oneLine(page)} exists and is no page. Give --html another name.`);
    }
    const withinMs = sinceIn(args) ?? (paths.length > 0 ? Infinity : MONTH_MS);
    const report = await audit({
      paths,
      since: Math.max(0, Date.now() - withinMs),
      host: args.value("host"),
      project: project && resolve(project),
      env: process.env,
      progress: progressOnStderr(),
    });
    if (args.has("json")) printJson(report);
    else print(reportLines(report, paint).join("\n"));
    if (page === undefined) return 0;
    try {
      writeAtomically(resolve(page), reportPage(report), { mode: 0o600 });
    } catch (error) {
      throw new UsageError(`${oneLine(page)} cannot be written: ${messageOf(error)}. Give --html another place.`);
    }
    printError(`Wrote ${oneLine(page)}.`);
    return 0;
  },
};

/** Short work shows none. */
function progressOnStderr(): (share: number) => void {
  const isTerminal = isatty(2);
  let [last, shown] = [performance.now(), false];
  return (share) => {
    const isDone = share > 0.9999;
    if (isDone && shown && isTerminal) writeAll(2, "\r\x1b[K");
    if (isDone || performance.now() - last < (isTerminal ? 200 : 2000)) return;
    [last, shown] = [performance.now(), true];
    writeAll(2, `Reading transcripts: ${Math.floor(100 * share)}%${isTerminal ? "\r" : "\n"}`);
  };
}
