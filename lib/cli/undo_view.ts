// Lines about an undo or a redo that are safe to print.
import type { Preview, Undone, UndoResult } from "../app/undo_schemas.ts";
import { oneLine } from "../base/printable.ts";
import { count } from "../base/wording.ts";

export function describePreview({ session: { host, id }, cwd, what, files, earlier, expected }: Preview): string[] {
  return [
    oneLine(`To take back ${what} of ${host} ${id}, in ${cwd}:`, 600),
    ...files.map(({ path, action, inferred, lacksMode }) => {
      const marks = [inferred && "inferred", lacksMode && process.platform !== "win32" && "default mode"].filter(
        Boolean,
      );
      return `  ${action.padEnd(11)}${oneLine(path, 300)}${marks.length > 0 ? ` (${marks.join(", ")})` : ""}`;
    }),
    ...describeSkipped(expected.skipped),
    ...expected.commits.map(({ id, subject }) =>
      `  ${oneLine(`The commit ${id.slice(0, 7)} (${subject}) stays: undo changes only files.`, 600)}`
    ),
    ...expected.inferred.length > 0
      ? ["Inferred: it changed while the agent's command ran. What it holds now will be kept."]
      : [],
    ...earlier
      ? [`The changes of turn ${earlier} are still in place. To take them back, add \`--turn ${earlier}\`.`]
      : [],
  ];
}

/** The paths that were left though the preview did not say so. */
export function describeSurprises({ preview, result }: Undone): string[] {
  return describeSkipped(result.skipped.slice(preview.expected.skipped.length));
}

function describeSkipped(skipped: UndoResult["skipped"]): string[] {
  return skipped.map(({ path, why }) => `  ${"leave".padEnd(11)}${oneLine(`${path}: ${why}`, 600)}`);
}

export function describeResult({ result: { restored, skipped, kept }, preview: { isRedo, what } }: Undone): string {
  const left = skipped.length > 0 ? `, and left ${skipped.length}` : "";
  if (restored.length === 0) {
    return `Nothing was changed${
      skipped.length > 0 ? "" : `: there is nothing left to take back of ${oneLine(what)}`
    }.`;
  }
  const done = `${isRedo ? "Changed" : "Restored"} ${count(restored.length, "file")}${left}.`;
  return done + (isRedo ? "" : " `handback redo` takes this back.") +
    (kept ? `\nWhat was there is kept in ${oneLine(kept, 600)}` : "");
}
