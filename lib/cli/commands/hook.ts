import { hosts } from "../../../adapters/hosts.ts";
import { serveHook } from "../../hook/serve.ts";
import type { Command, ExitCode } from "../command.ts";

const names: string[] = Object.keys(hosts);

export const command: Command = {
  operands: names.join("|"),
  maxOperands: 1,
  about: "Reads one event from stdin and prints the host's JSON. It always exits 0. `handback install` sets it up.",
  flags: {
    wait: { help: "For a permission request: record nothing, and wait for `approve`, `deny` or `reply`" },
    project: { help: "For a project's entry: do nothing if the user's own settings have one too" },
  },
  examples: [[`handback hook ${names[0]} < event.json`, "replay an event"]],
  async run(args): Promise<ExitCode> {
    await serveHook(args.positionals[0], { waits: args.has("wait"), ofProject: args.has("project") });
    return 0;
  },
};
