import { withStoreAsync } from "../../app/open_store.ts";
import type { Command, ExitCode } from "../command.ts";
import { confirmAndCarryOut, confirmFlags } from "../confirm_undo.ts";
import { ABOUT_SESSION, latestHere, pickSession } from "../pick_session.ts";
import { lastUndo } from "../../store/undos.ts";
import { proposeRedo, refuseWhileWorking } from "../undo.ts";

export const command: Command = {
  operands: "[SESSION]",
  maxOperands: 1,
  onAnyMachine: "for the user",
  about:
    `Takes the last undo back. Exits 1 if a path was left.\n${ABOUT_SESSION} Default: the last one undone in this project.`,
  flags: confirmFlags,
  examples: [["handback redo", "preview it, and ask"], ["handback redo shop --yes", "do not ask"]],
  run: (args): Promise<ExitCode> =>
    withStoreAsync(async (store) => {
      const [name] = args.positionals;
      const undone = name === undefined ? latestHere(store, ({ key }) => lastUndo(store, key)?.key ?? 0) : undefined;
      const session = undone ?? pickSession(store, name);
      if (!args.has("dry-run")) await refuseWhileWorking(session);
      return confirmAndCarryOut(store, await proposeRedo(store, session), args);
    }),
};
