import { answerFlags, runAnswer } from "../answer.ts";
import { ABOUT_SESSION, type Command } from "../command.ts";

export const command: Command = {
  operands: "SESSION",
  maxOperands: 1,
  about:
    `Approves an agent's open permission request or guard code. At a terminal it shows the request and asks first.\n` +
    `Exits 1 unless the host confirms it.\n${ABOUT_SESSION} An item's id will do too.`,
  flags: answerFlags,
  examples: [["handback approve shop", "approve its one request"], [
    "handback approve 4f-1",
    "that request, or nothing",
  ]],
  run: (args) => runAnswer("approve", args),
};
