import { answerFlags, runAnswer } from "../answer.ts";
import { ABOUT_SESSION, type Command } from "../command.ts";

export const command: Command = {
  operands: "SESSION [REASON]",
  maxOperands: Infinity,
  about:
    `Refuses an agent's open permission request or guard code. At a terminal it shows the request and asks first.\n` +
    `Exits 1 unless the host confirms it.\n${ABOUT_SESSION} An item's id will do too.`,
  flags: answerFlags,
  examples: [["handback deny shop", "refuse its one request"], [
    "handback deny shop 'Use the staging database'",
    "and say why",
  ]],
  run: (args) => runAnswer("deny", args),
};
