import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Preview } from "../../../app/undo_schemas.ts";
import { count } from "../../../base/wording.ts";
import { Dialog } from "../parts/dialog.tsx";
import { Await } from "../parts/states.tsx";
import { call, exact, type Who } from "../state/api.ts";
import { attempt } from "../state/notices.ts";
import { useAction, useLoad } from "../state/use_load.ts";

const AT_ONCE = 200;

/** Previews the undo of `turn`, or with none the redo, and carries out just that plan. */
export function UndoDialog({ who, turn, onClose }: { who: Who; turn?: number; onClose(): void }): VNode {
  const [isRedo, target] = [turn === undefined, { ...exact(who), turn }];
  const loaded = useLoad(() => call(who.machine, isRedo ? "previewRedo" : "previewUndo", target), null);
  const [busy, run] = useAction();
  const apply = (plan: string) =>
    attempt("Nothing was changed", async () => {
      const { result: { restored, skipped, kept } } = await call(who.machine, isRedo ? "redo" : "undo", {
        ...target,
        plan,
      });
      const left = skipped.length > 0 &&
        `Left ${skipped.slice(0, 3).map(({ path, why }) => `${path}: ${why}`).join("; ")}.`;
      const text = [left, kept && `What was there is kept in ${kept}.`].filter(Boolean).join(" ");
      const isAsPlanned = skipped.length === loaded.data!.expected.skipped.length;
      return {
        tone: isAsPlanned ? "green" : "red",
        title: `${isRedo ? "Changed" : "Restored"} ${count(restored.length, "file")}`,
        text,
      };
    }).then(onClose);
  return (
    <Dialog title={isRedo ? "Take the last undo back" : `Undo turn ${turn}`} onClose={onClose}>
      <Await loaded={loaded}>
        {(preview) => (
          <>
            <Plan preview={preview} />
            <div class="actions">
              <button
                type="button"
                class="danger"
                disabled={busy || preview.files.length === 0}
                onClick={() => run(() => apply(preview.expected.plan))}
              >
                {isRedo ? "Redo" : "Undo"} {count(preview.files.length, "file")}
              </button>
              <button type="button" onClick={onClose}>Cancel</button>
            </div>
          </>
        )}
      </Await>
    </Dialog>
  );
}

function Plan(
  { preview: { files, what, isRedo, earlier, expected: { skipped, commits, inferred } } }: { preview: Preview },
): VNode {
  const [most, setMost] = useState(AT_ONCE);
  const steps = [
    ...skipped.map(({ path, why }) => ({ path, why, action: "leave" })),
    ...files.map(({ path, action, inferred }) => ({ path, action, why: inferred ? "inferred" : "" })),
  ];
  const remarks = [
    files.length === 0
      ? `There is nothing left to take back of ${what}.`
      : !isRedo && "Only this agent's changes go, and Redo brings them back.",
    inferred.length > 0 &&
    "A file that is inferred changed while the agent's command ran. What it holds now will be kept.",
    ...commits.map(({ id, subject }) => `The commit ${id.slice(0, 7)} (${subject}) stays: undo changes only files.`),
    earlier && `The changes of turn ${earlier} are still in place.`,
  ];
  return (
    <>
      <ul class="plan">
        {steps.slice(0, most).map(({ path, action, why }) => (
          <li key={action + path}>
            <span
              class={`badge ${
                action === "leave" ? "amber" : action === "delete" || action === "empty" ? "red" : "blue"
              }`}
            >
              {action}
            </span>
            <span>
              <span class="path">{path}</span>
              {why && <small>{why}</small>}
            </span>
          </li>
        ))}
      </ul>
      {steps.length > most && (
        <button type="button" onClick={() => setMost(most * 4)}>Show more ({steps.length - most} left)</button>
      )}
      <p class="muted">{remarks.filter(Boolean).join(" ")}</p>
    </>
  );
}
