import { answerFlags, runAnswer } from "../answer/command.ts";
import type { Command } from "../command.ts";
import { ABOUT_SESSION } from "../pick_session.ts";

export const command: Command = {
  operands: "SESSION [REASON]",
  maxOperands: Infinity,
  onAnyMachine: "for the user",
  about:
    `Refuses an agent's open permission request or guard code. Exits 1 unless the host confirms it.\n${ABOUT_SESSION}`,
  flags: answerFlags,
  examples: [["handback deny shop", "refuse its one request"], [
    "handback deny shop 'Use the staging database'",
    "and say why",
  ]],
  run: (args) => runAnswer("deny", args),
};
