import { alert } from "../../app/alert.ts";
import { here } from "../client.ts";
import type { Command, ExitCode } from "../command.ts";
import { readStdinInput } from "../input.ts";

const MAX_ALERT_BYTES = 1024 * 1024;

export const command: Command = {
  maxOperands: 0,
  about: "Reads one alert as JSON from stdin, and tries each way to you until one takes it. The hooks run it by " +
    "themselves. To try those ways, run `handback doctor --test-alert`.",
  flags: {},
  examples: [["handback alert < alert.json", "send that alert"]],
  async run(): Promise<ExitCode> {
    await here(alert, await readStdinInput("an alert", MAX_ALERT_BYTES));
    return 0;
  },
};
