import { answerFlags, runAnswer } from "../answer.ts";
import { ABOUT_SESSION, type Command } from "../command.ts";

export const command: Command = {
  operands: "SESSION TEXT",
  maxOperands: Infinity,
  about: "Answers an agent's open question, where a number picks that option, or else sends its next prompt. " +
    `Exits 1 unless the host confirms it.\n${ABOUT_SESSION} An item's id will do too.`,
  flags: answerFlags,
  examples: [["handback reply shop 2", "pick the second option"], [
    "handback reply shop 'Now add a test'",
    "send the next prompt",
  ]],
  run: (args) => runAnswer("reply", args),
};
