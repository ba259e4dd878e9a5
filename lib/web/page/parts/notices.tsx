import type { VNode } from "preact";
import { board, trouble } from "../state/live.ts";
import { close, notices } from "../state/notices.ts";
import { Icon } from "./icon.tsx";
import { Sentence } from "./labels.tsx";

const ICONS = { green: "check", blue: "clock", red: "alert" } as const;

/** They float, so that they move nothing under a finger. */
export function Notices(): VNode {
  return (
    <div class="notices" role="status">
      {trouble.value && (
        <div class="notice amber">
          <span class="emblem">
            <span class="spinner" />
          </span>
          <p class="grow">
            <strong>Reconnecting</strong>
            {trouble.value} {board.value && "What you see may be out of date."}
          </p>
        </div>
      )}
      {notices.value.map((notice) => (
        <div class={`notice ${notice.tone}`} key={notice}>
          <span class="emblem">
            <Icon name={ICONS[notice.tone]} />
          </span>
          <p class="grow">
            <strong>{notice.title}</strong>
            <Sentence text={notice.text ?? ""} />
          </p>
          {notice.action && (
            <button type="button" onClick={() => (close(notice), notice.action!.run())}>{notice.action.label}</button>
          )}
          <button type="button" class="quiet round" aria-label="Close" onClick={() => close(notice)}>
            <Icon name="cross" />
          </button>
        </div>
      ))}
    </div>
  );
}
