import { ABOUT_SESSION, type Command } from "../command.ts";
import { confirmAndCarryOut, confirmFlags } from "../confirm_undo.ts";

export const command: Command = {
  operands: "[SESSION]",
  maxOperands: 1,
  about:
    `Takes the last undo back. Exits 1 if a path was left.\n${ABOUT_SESSION} Default: the last one undone in this project.`,
  flags: confirmFlags,
  examples: [["handback redo", "preview it, and ask"], ["handback redo shop --yes", "do not ask"]],
  run: (args) => confirmAndCarryOut("redo", args),
};
