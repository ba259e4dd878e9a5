import { evidence } from "../../app/verdict/evidence.ts";
import { here } from "../client.ts";
import { type Command, type ExitCode, jsonFlag } from "../command.ts";
import { print, printJson } from "../output.ts";

export const command: Command = {
  operands: "[RANGE]",
  maxOperands: 1,
  about: "Prints Markdown for a pull request: each commit's agent, the test runs on the last commit's files, and any " +
    "false claim, weakened test or guard stop.\nRANGE is A..B, or A for all since A. " +
    "Default: this branch since it left the default branch.",
  flags: { prompts: { help: "Add the prompts that led to the commits" }, json: jsonFlag },
  examples: [
    ["handback evidence | gh pr create --title 'Fix rounding' --body-file -", "open a pull request with it"],
    ["handback evidence HEAD~3", "the last three commits"],
  ],
  async run(args): Promise<ExitCode> {
    const { markdown, ...found } = await here(evidence, { range: args.positionals[0], prompts: args.has("prompts") });
    if (args.has("json")) printJson(found);
    else print(markdown);
    return 0;
  },
};
