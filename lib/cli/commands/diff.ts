import { isatty } from "node:tty";
import { diff } from "../../app/diff.ts";
import { oneLine } from "../../base/printable.ts";
import { writeAll } from "../../base/stdio.ts";
import { ABOUT_SESSION, type Command, type ExitCode, pathsIn, turnIn, UsageError } from "../command.ts";
import { locate } from "../machines/locate.ts";
import { paint, printError } from "../output.ts";
import { page } from "../pager.ts";
import { rawPatch, statOfPatch, styledPatch } from "../patch_view.ts";

export const command: Command = {
  operands: "[SESSION]",
  maxOperands: 1,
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
    const { call, session } = await locate(args.positionals[0]);
    const { what, files } = await call(diff, {
      session,
      turn: turnIn(args),
      all: args.has("all"),
      paths: pathsIn(args),
    });
    if (files.length === 0) printError(`No file was changed${args.has("all") ? "" : ` in ${oneLine(what)}`}.`);
    else if (!isatty(1) && !args.has("stat")) writeAll(1, rawPatch(files));
    else {
      const lines = args.has("stat") ? statOfPatch(files) : styledPatch(files);
      await page(lines.map(({ text, style }) => style ? paint(style, text) : text).join("\n"));
    }
    return 0;
  },
};
