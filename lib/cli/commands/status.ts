import { status } from "../../app/status.ts";
import { describeFooter } from "../../features/footer/footer.ts";
import { here } from "../client.ts";
import { type Command, type ExitCode, jsonFlag } from "../command.ts";
import { print, printJson } from "../output.ts";

export const command: Command = {
  maxOperands: 0,
  about:
    "Prints the footer, for an agent to append to its answer: task, context, held files, tests and other agents.\n" +
    "In an agent's shell it is that agent's; elsewhere, that of the latest session in this project.",
  flags: { task: { help: "Name the task, for the footer and the board", value: "TEXT" }, json: jsonFlag },
  examples: [["handback status", "print the footer"], [
    'handback status --task "Expire reset links"',
    "and name the task",
  ]],
  async run(args): Promise<ExitCode> {
    const footer = await here(status, { task: args.value("task") });
    if (args.has("json")) printJson(footer);
    else print(describeFooter(footer).join("\n"));
    return 0;
  },
};
