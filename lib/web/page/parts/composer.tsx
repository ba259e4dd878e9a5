import type { VNode } from "preact";
import { put, stored } from "../state/stored.ts";
import { useAction } from "../state/use_load.ts";
import { Icon } from "./icon.tsx";

const drafts = stored<Record<string, string>>("drafts", {});

interface Props {
  /** What has been typed is kept under this name until it has been sent. */
  draft: string;
  label: string;
  autoFocus?: boolean;
  send(text: string): Promise<boolean | undefined>;
}

export function Composer({ draft, label, autoFocus, send }: Props): VNode {
  const text = drafts.value[draft] ?? "";
  const [busy, run] = useAction();
  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    if (text.trim() && await run(() => send(text.trim()))) put(drafts, draft, undefined);
  }
  return (
    <form class="composer" onSubmit={submit}>
      <textarea
        rows={1}
        data-key="r"
        aria-label={label}
        placeholder={label}
        value={text}
        readOnly={busy}
        ref={autoFocus ? focusOnce : undefined}
        onInput={({ currentTarget }) => put(drafts, draft, currentTarget.value || undefined)}
        onKeyDown={(event) => isSendKey(event) && submit(event)}
      />
      <button type="submit" class="primary round" aria-label="Send" disabled={busy || !text.trim()}>
        {busy ? <span class="spinner" /> : <Icon name="send" />}
      </button>
    </form>
  );
}

/** A phone's Enter makes a new line, since it has no Shift to go with it. */
export function isSendKey({ key, shiftKey, isComposing }: KeyboardEvent): boolean {
  return key === "Enter" && !shiftKey && !isComposing && matchMedia("(hover: hover)").matches;
}

export function focusOnce(field: HTMLElement | null): void {
  queueMicrotask(() => field?.focus());
}
