import { push } from "../../app/push.ts";
import { here } from "../client.ts";
import type { Command, ExitCode } from "../command.ts";
import { readStdinInput } from "../input.ts";

const MAX_ALERT_BYTES = 1024 * 1024;

export const command: Command = {
  maxOperands: 0,
  about:
    "Reads one alert as JSON from stdin, and sends it to the topic in notify.ntfy. The hooks run it by themselves.",
  flags: {},
  examples: [[`echo '{"title": "Test", "body": "It works"}' | handback push`, "see whether your phone gets it"]],
  async run(): Promise<ExitCode> {
    await here(push, await readStdinInput("an alert", MAX_ALERT_BYTES));
    return 0;
  },
};
