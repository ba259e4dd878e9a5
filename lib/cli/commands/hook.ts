import { hosts } from "../../../adapters/hosts.ts";
import { serveHook } from "../../hook/serve.ts";
import type { Command, ExitCode } from "../command.ts";

const names: string[] = Object.keys(hosts);

export const command: Command = {
  operands: names.join("|"),
  maxOperands: 1,
  about: "Reads one event from stdin and prints the host's JSON. It always exits 0. `handback install` sets it up.",
  flags: {},
  examples: [[`handback hook ${names[0]} < event.json`, "replay an event"]],
  async run({ positionals: [host] }): Promise<ExitCode> {
    await serveHook(host);
    return 0;
  },
};
