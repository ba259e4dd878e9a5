// Notes to an agent, and the order to stop.
import type { VNode } from "preact";
import type { BoardRow } from "../../../app/board.ts";
import { Composer } from "../parts/composer.tsx";
import { Icon } from "../parts/icon.tsx";
import { call, exact, keyOf, type Who } from "../state/api.ts";
import { deliver } from "../state/notices.ts";
import { useAction } from "../state/use_load.ts";
import type { Press } from "../state/use_press.ts";

/** As its next prompt or, while it works, after its current call. It answers no open item. */
export function sendNote(who: Who, name: string, text: string): Promise<boolean> {
  return deliver(name, call(who.machine, "reply", { ...exact(who), item: "none", queue: true, text }));
}

export function NoteField({ row, onSent }: { row: BoardRow; onSent?(): void }): VNode {
  async function send(text: string): Promise<boolean> {
    const isSent = await sendNote(row, row.project, text);
    if (isSent) onSent?.();
    return isSent;
  }
  return (
    <Composer
      draft={keyOf(row)}
      label={isBusy(row) ? "Queue a note" : "Send its next prompt"}
      autoFocus={Boolean(onSent)}
      send={send}
    />
  );
}

export function StopButton({ row, press }: { row: BoardRow; press?: Press }): VNode | null {
  const [busy, run] = useAction();
  const stop = () => run(() => deliver(row.project, call(row.machine, "stop", exact(row))));
  return isBusy(row)
    ? (
      <button
        type="button"
        class={press ? "quiet" : ""}
        disabled={busy || row.stop !== null}
        onClick={stop}
        {...press?.(stop)}
      >
        <Icon name="stop" />
        {row.stop ? "Stopping" : "Stop"}
      </button>
    )
    : null;
}

export function Queued({ notes }: { notes: string[] }): VNode {
  return (
    <>
      {notes.map((note, at) => (
        <p class="callout blue" key={at}>
          <Icon name="clock" />
          <span>Queued: {note}</span>
        </p>
      ))}
    </>
  );
}

function isBusy({ state }: BoardRow): boolean {
  return state === "working" || state === "needs-input";
}
