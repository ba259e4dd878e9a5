import { answerFlags, runAnswer } from "../answer/command.ts";
import type { Command } from "../command.ts";
import { ABOUT_SESSION } from "../pick_session.ts";

export const command: Command = {
  operands: "SESSION",
  maxOperands: 1,
  onAnyMachine: "for the user",
  about:
    `Approves an agent's open permission request or guard code. Exits 1 unless the host confirms it.\n${ABOUT_SESSION}`,
  flags: answerFlags,
  examples: [["handback approve shop", "approve its one request"], [
    "handback approve shop --item 4f-1",
    "that request, or nothing",
  ]],
  run: (args) => runAnswer("approve", args),
};
