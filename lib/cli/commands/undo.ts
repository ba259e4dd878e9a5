import { ABOUT_SESSION, type Command, type ExitCode, pathsIn, turnIn, UsageError } from "../command.ts";
import { confirmAndCarryOut, confirmFlags } from "../confirm_undo.ts";

export const command: Command = {
  operands: "[SESSION]",
  maxOperands: 1,
  takesPaths: true,
  about: "Takes back one agent's last turn that changed something, and leaves everyone else's work. It changes only " +
    "files, and saves them first. Exits 1 if a path was left.\n" +
    `${ABOUT_SESSION} Default: the latest session in this project.`,
  flags: {
    "turn": { help: "Another turn, by its number in `handback history`", value: "N" },
    "to-green": { help: "Go back to the files of the session's last passing test run" },
    ...confirmFlags,
  },
  examples: [
    ["handback undo", "preview the last turn's undo, and ask"],
    ["handback undo shop --turn 3 -- src/tax.ts", "take back one file of one turn"],
    ["handback undo --to-green --yes", "go back to the last passing run"],
  ],
  run(args): Promise<ExitCode> {
    if (args.has("turn") && args.has("to-green")) throw new UsageError("Give only one of --turn and --to-green.");
    return confirmAndCarryOut("undo", args, {
      turn: turnIn(args),
      toGreen: args.has("to-green"),
      paths: pathsIn(args),
    });
  },
};
