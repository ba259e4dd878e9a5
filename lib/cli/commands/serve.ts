import type { Command, ExitCode } from "../command.ts";
import { configuredMachines } from "../machines/list.ts";
import { serveFlags } from "../serve_flags.ts";

const PORT = 4263;

export const command: Command = {
  maxOperands: 0,
  about: `Serves a page for reviewing and answering every agent, on port ${PORT} of loopback, until it is ended.\n` +
    "Only a paired browser gets in. A phone comes through a tunnel, and another desktop through `ssh -L`.",
  flags: serveFlags,
  examples: [
    ["handback serve", "print a link for this machine's browser"],
    ["handback serve --allow-host laptop.example.ts.net", `for a phone, with \`tailscale serve --bg ${PORT}\``],
  ],
  async run(args): Promise<ExitCode> {
    await (await import("../serving.ts")).startServing(args, process.env, await configuredMachines(), PORT);
    return 0;
  },
};
