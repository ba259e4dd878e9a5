import { previewRedo, previewUndo, redo, type Target, undo } from "../app/undo.ts";
import type { Preview } from "../app/undo_schemas.ts";
import { canAsk, userAgrees } from "./ask.ts";
import { type Arguments, type ExitCode, type Flag, jsonFlag, UsageError } from "./command.ts";
import { locate } from "./machines/locate.ts";
import { print, printError, printJson } from "./output.ts";
import { describePreview, describeResult, describeSurprises } from "./undo_view.ts";

export const confirmFlags: Record<string, Flag> = {
  "dry-run": { help: "Show what would change, and write nothing" },
  "yes": { help: "Do not ask. Needed where there is no terminal" },
  "plan": { help: "Refuse unless the plan is the one that `--dry-run --json` gave", value: "DIGEST" },
  "json": jsonFlag,
};

/** Previews, asks, and carries out. Exits 1 if a path was left. */
export async function confirmAndCarryOut(
  verb: "undo" | "redo",
  args: Arguments,
  which: Target = {},
): Promise<ExitCode> {
  const { call, session } = await locate(args.positionals[0]);
  const [asJson, onlyLooking, target] = [args.has("json"), args.has("dry-run"), { ...which, session }];
  let seen: Preview | undefined;
  if (onlyLooking || !args.has("yes")) {
    const input = { ...target, onlyLooking };
    seen = await (verb === "undo" ? call(previewUndo, input) : call(previewRedo, input));
    const asks = !onlyLooking && seen.files.length > 0;
    if (!asJson || asks) (asJson ? printError : print)(describePreview(seen).join("\n"));
    if (onlyLooking) {
      if (asJson) printJson(seen.expected);
      return seen.expected.skipped.length > 0 ? 1 : 0;
    }
    if (asks && !canAsk()) throw new UsageError("Nothing was changed: there is no terminal to ask at. Add --yes.");
    if (asks && !await userAgrees("Go on?")) return (printError("Nothing was changed."), 1);
  }

  const input = { ...target, session: seen?.session ?? session, plan: args.value("plan") ?? seen?.expected.plan };
  const done = await (verb === "undo" ? call(undo, input) : call(redo, input));
  if (asJson) printJson(done.result);
  else {print(
      [...seen ? [] : describePreview(done.preview), ...describeSurprises(done), describeResult(done)].join("\n"),
    );}
  return done.result.skipped.length > 0 ? 1 : 0;
}
