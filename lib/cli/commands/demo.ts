import { playDemo } from "../demo/play.ts";
import type { Command, ExitCode } from "../command.ts";

export const command: Command = {
  maxOperands: 0,
  about: "Plays scripted agents through the real hook, in a temp repo with temp state. It needs no agent installed.",
  flags: {},
  examples: [["handback demo", "see what handback does"]],
  async run(): Promise<ExitCode> {
    await playDemo();
    return 0;
  },
};
