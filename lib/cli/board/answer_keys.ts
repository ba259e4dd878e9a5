// The live board's page for answering one item, and its keys.
import { printable } from "../../base/printable.ts";
import { NO_ITEM, type Request } from "../../app/answer/request.ts";
import { diffStyle } from "../patch_view.ts";
import type { Entry } from "./entries.ts";
import type { Key } from "./keys.ts";
import { span } from "./lines.ts";
import type { Reach, Step, View } from "./view_state.ts";

/** With `toReply`, the user starts to type at once, to a question if one is open. */
export function openAnswer(view: View, toReply: boolean): Step {
  const entry = view.entries.find(({ key }) => key === view.selected)!;
  const item = entry.items.find(({ kind }) => !toReply || kind === "permission" || kind === "decision");
  return shown(view, entry, item);
}

/** Undefined for a key that scrolls. */
export function answering(view: View, key: Key, reach: Reach): Step | undefined {
  const { item, draft } = view;
  const send = (request: Omit<Request, "item">): Step => ({
    view: { ...view, mode: "list" },
    action: "send",
    request: { ...request, item: item?.id ?? NO_ITEM },
  });
  if (key === "escape") return { view: { ...view, mode: "list" } };
  if (key === "tab") {
    const entry = view.entries.find(({ key }) => key === view.selected)!;
    return shown(view, entry, entry.items[entry.items.findIndex(({ id }) => id === item?.id) + 1]);
  }
  if (draft === undefined) {
    if (key === "n") return send({ verb: "deny" });
    if (key === "r") return { view: { ...view, draft: "" } };
    if (key !== "y") return typeof key === "string" && /^(?:[jkgG]|.{2,})$/.test(key) ? undefined : { view };
    if (view.scroll >= reach.maxScroll) return send({ verb: "approve" });
    return { view: { ...view, notice: "Scroll to its end before you approve it." } };
  }
  const typed = (text: string): Step => ({ view: { ...view, draft: text } });
  if (typeof key !== "string") return typed(draft + key.pasted.replace(/\r\n?/g, "\n"));
  if ([...key].length === 1) return typed(draft + key);
  if (key === "backspace") return typed([...draft].slice(0, -1).join(""));
  if (key === "ctrl-u") return typed("");
  if (key !== "enter") return undefined;
  return draft.trim() ? send({ verb: item?.kind === "permission" ? "deny" : "reply", text: draft.trim() }) : { view };
}

export function answerHints({ item, draft }: View): string[] {
  if (draft === undefined) return ["y approve", "n deny", "r reason", "tab next", "↑↓ scroll", "esc back"];
  return [item?.kind === "permission" ? "enter deny" : "enter send", "tab next", "↑↓ scroll", "esc back"];
}

/** The end of the draft, on one line. */
export function draftLine({ draft = "" }: View, columns: number): string {
  return ` > ${
    [...printable(draft).replace(/\n/g, "⏎").replace(/\t/g, " ")].slice(-Math.max(1, columns - 6)).join("")
  }█`;
}

function shown(view: View, { project, host, id, headline }: Entry, item: View["item"]): Step {
  const lines = [
    span(`${project} · ${host} ${id}`, "bold"),
    span(item ? `${item.kind.toUpperCase()}  ${item.title}` : `The next prompt, after: ${headline}`, "yellow"),
    span(""),
    ...item && !item.title.endsWith(item.detail)
      ? item.detail.split("\n").map((line) => span(line, diffStyle(item.detail, line)))
      : [],
  ];
  const draft = item?.kind === "permission" ? undefined : "";
  return { view: { ...view, mode: "answer", item, draft, scroll: 0, page: { lines } }, action: item && "show" };
}
