import { allow, openCodes } from "../../app/allow.ts";
import { oneLine } from "../../base/printable.ts";
import { age } from "../../base/wording.ts";
import { GRANT_LIFE_MS } from "../../model/guard.ts";
import { here } from "../client.ts";
import type { Command, ExitCode } from "../command.ts";
import { paint, print } from "../output.ts";

export const command: Command = {
  operands: "[CODE]",
  maxOperands: 1,
  about:
    `Lets one action that the guard stopped through: once, in that session and folder, within ${
      GRANT_LIFE_MS / 60_000
    } minutes.\n` +
    "With no CODE it lists the open ones. Typing `allow CODE` as the agent's prompt does the same.",
  flags: { session: { help: "For a write outside the project: open that folder to that session" } },
  examples: [
    ["handback allow", "see what was stopped"],
    ["handback allow K7M2", "let it run once"],
    ["handback allow K7M2 --session", "let the agent work in that folder"],
  ],
  async run(args): Promise<ExitCode> {
    const [code] = args.positionals;
    if (!code) return (print(await describeOpenCodes()), 0);
    const { summary } = await here(allow, { code, opensFolder: args.has("session") });
    print(`${oneLine(summary, 400)}\nTell the agent to try again.`);
    return 0;
  },
};

async function describeOpenCodes(): Promise<string> {
  return (await here(openCodes, {})).flatMap(({ code, part, loss, at, host, cwd }) => [
    `${paint("bold", code)}  ${oneLine(part)}`,
    `      ${oneLine(`would cost ${loss}`, 400)}`,
    `      ${paint("dim", oneLine(`${host} in ${cwd}, ${age(Date.now() - at)} ago`))}`,
  ]).join("\n") || "Nothing is waiting to be allowed.";
}
