import { isatty } from "node:tty";
import { writeAll } from "../../base/stdio.ts";
import { withStoreAsync } from "../../app/open_store.ts";
import { patchOf } from "../../workspace/patch.ts";
import { type Command, type ExitCode, UsageError } from "../command.ts";
import { paint, printError } from "../output.ts";
import { page } from "../pager.ts";
import { rawPatch, statOfPatch, styledPatch } from "../patch_view.ts";
import { ABOUT_SESSION, pickSession } from "../pick_session.ts";
import { narrowed, selectAll, selectTurn, withLatestChanges } from "../selection.ts";

export const command: Command = {
  operands: "[SESSION]",
  maxOperands: 1,
  onAnyMachine: "for anyone",
  takesPaths: true,
  about:
    "Shows what an agent changed in its last turn that changed something. Piped, it is a patch for `git apply`.\n" +
    `${ABOUT_SESSION} Default: the latest session in this project.`,
  flags: {
    turn: { help: "Another turn, by its number in `handback history`", value: "N" },
    all: { help: "Every turn of the session" },
    stat: { help: "A line for each file" },
  },
  examples: [
    ["handback diff", "read the last turn's changes"],
    ["handback diff shop --all --stat", "the files that an agent has changed"],
    ["handback diff --turn 3 -- src > turn.patch", "keep a part as a patch"],
  ],
  async run(args): Promise<ExitCode> {
    if (args.has("turn") && args.has("all")) throw new UsageError("Give only one of --turn and --all.");
    const { what, files } = await withStoreAsync(async (store) => {
      const session = await withLatestChanges(store, pickSession(store, args.positionals[0]));
      const selection = args.has("all") ? selectAll(store, session) : selectTurn(store, session, args.value("turn"));
      const { what, changes, chosen } = narrowed(selection, args.paths, session);
      const shown = changes.filter(({ path }) => chosen?.has(path) ?? true);
      return { what, files: patchOf(shown, session.root, store.dir, process.env) };
    });
    if (files.length === 0) printError(`No file was changed${args.has("all") ? "" : ` in ${what}`}.`);
    else if (!isatty(1) && !args.has("stat")) writeAll(1, rawPatch(files));
    else {
      const lines = args.has("stat") ? statOfPatch(files) : styledPatch(files);
      await page(lines.map(({ text, style }) => style ? paint(style, text) : text).join("\n"));
    }
    return 0;
  },
};
