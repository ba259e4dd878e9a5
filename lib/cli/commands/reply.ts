import { answerFlags, runAnswer } from "../answer.ts";
import { ABOUT_SESSION, type Command } from "../command.ts";

export const command: Command = {
  operands: "SESSION TEXT",
  maxOperands: Infinity,
  about: "Answers an agent's open question, where a number picks that option, or else sends its next prompt. " +
    `Exits 1 unless the host confirms it.\n${ABOUT_SESSION} An item's id will do too.`,
  flags: {
    "queue": { help: "Give it to a working agent after its current call. Exits 0 once it is queued" },
    "send-back": { help: "In place of a TEXT, send a finding back to the agent" },
    ...answerFlags,
  },
  examples: [["handback reply shop 2", "pick the second option"], [
    "handback reply shop 'Now add a test'",
    "send the next prompt",
  ], ["handback reply shop 'Leave the schema alone' --queue", "steer it while it works"]],
  run: (args) => runAnswer("reply", args),
};
