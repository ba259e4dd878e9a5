import { withStoreAsync } from "../../app/open_store.ts";
import { type Command, type ExitCode, UsageError } from "../command.ts";
import { confirmAndCarryOut, confirmFlags } from "../confirm_undo.ts";
import { ABOUT_SESSION, pickSession } from "../pick_session.ts";
import { narrowed, selectSinceLastPass, selectTurn, withLatestChanges } from "../selection.ts";
import { proposeUndo, refuseWhileWorking } from "../undo.ts";

export const command: Command = {
  operands: "[SESSION]",
  maxOperands: 1,
  onAnyMachine: "for the user",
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
    return withStoreAsync(async (store) => {
      const picked = pickSession(store, args.positionals[0]);
      if (!args.has("dry-run")) await refuseWhileWorking(picked);
      const session = await withLatestChanges(store, picked);
      const selection = args.has("to-green")
        ? selectSinceLastPass(store, session)
        : selectTurn(store, session, args.value("turn"));
      return confirmAndCarryOut(
        store,
        await proposeUndo(store, session, narrowed(selection, args.paths, session)),
        args,
      );
    });
  },
};
