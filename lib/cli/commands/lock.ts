import { lock, locks } from "../../app/lock.ts";
import { oneLine } from "../../base/printable.ts";
import { here } from "../client.ts";
import { type Command, type ExitCode, jsonFlag, UsageError } from "../command.ts";
import { print, printJson } from "../output.ts";

export const command: Command = {
  operands: "[PATH…]",
  maxOperands: Infinity,
  about: "No agent may change these files, folders or globs of this project. With no PATH it lists them.",
  flags: { remove: { help: "Lift the lock on each PATH" }, json: jsonFlag },
  examples: [
    ["handback lock tests", "keep agents from changing the tests"],
    ["handback lock --remove tests", "lift that lock"],
  ],
  async run(args): Promise<ExitCode> {
    const [cwd, paths, lifts] = [process.cwd(), args.positionals, args.has("remove")];
    if (lifts && paths.length === 0) throw new UsageError("Name the paths to unlock. `handback lock` lists them.");
    const locked = paths.length > 0 ? await here(lock, { cwd, paths, lifts }) : await here(locks, { cwd });
    if (args.has("json")) printJson(locked);
    else {print(
        locked.map((name) => `locked  ${oneLine(name, 400)}`).join("\n") || "Nothing is locked in this project.",
      );}
    return 0;
  },
};
