import type { ReportStyle } from "../../config/config.ts";
import { checkReport, rulesByStyle } from "../../features/report/check.ts";
import { parseReport } from "../../turn/answer/parse.ts";
import { printable } from "../../base/printable.ts";
import { count } from "../../base/wording.ts";
import { type Command, jsonFlag } from "../command.ts";
import { currentConfig } from "../current_config.ts";
import { awaitStdinInput, readFileInput, refuseTerminalInput } from "../input.ts";
import { paint, print, printJson } from "../output.ts";

const MAX_BYTES = 8 * 1024 * 1024;

export const command: Command = {
  operands: "[FILE]",
  maxOperands: 1,
  about: "Checks a report as the hook does at a stop. Reads stdin by default. Exits 1 on a blocking fault.",
  flags: {
    style: { help: "Default: report.style in the config", value: "STYLE", choices: Object.keys(rulesByStyle) },
    picker: { help: "The decision was asked with a picker, so it needs no numbered options" },
    json: jsonFlag,
  },
  examples: [
    ["handback lint report.md", "check a file"],
    ["handback lint --style brief --json < report.md", "check stdin, for a script"],
  ],
  async run(args) {
    const [file] = args.positionals;
    const style = (args.value("style") as ReportStyle | undefined) ?? (await currentConfig()).config.report.style;
    if (file === undefined) refuseTerminalInput("a report");
    const report = parseReport(
      file === undefined || file === "-"
        ? await awaitStdinInput("a report", MAX_BYTES)
        : readFileInput(file, "a report", MAX_BYTES),
    );
    const problems = checkReport(report, rulesByStyle[style], { pickerCalled: args.has("picker") })
      .map(({ rule, line, message, blocking }) => ({ rule, line, message, blocking }));
    const faults = problems.filter(({ blocking }) => blocking).length;

    if (args.has("json")) printJson({ ok: faults === 0, problems });
    else {
      for (const { rule, line, message, blocking } of problems) {
        const label = blocking ? paint("red", "fault") : paint("yellow", "note");
        print(`${printable(file ?? "stdin")}:${line}: ${label}: ${printable(message)} ${paint("dim", `[${rule}]`)}`);
      }
      print(`${count(faults, "fault")}, ${count(problems.length - faults, "note")}.`);
    }
    return faults === 0 ? 0 : 1;
  },
};
