// Keys on a desktop. `j` and `k` move the focus among `data-stop` elements, and another key presses the `data-key` in
// the one that has it. An item that leaves takes the focus with it, so a key never answers its neighbour.
export const KEYS: readonly [keys: string[], meaning: string][] = [
  [["j", "k"], "Go to the next or the previous item, agent or file"],
  [["a", "d"], "Approve or deny"],
  [["1", "2", "3"], "Pick an option"],
  [["r"], "Write a reply"],
  [["x"], "Dismiss"],
  [["o", "v"], "Open the agent, or review its changes"],
  [["i", "g", "s"], "Go to the inbox, the agents, or what happened since you left"],
  [["Esc"], "Leave a field or a dialog"],
];

export function onKey(event: KeyboardEvent): void {
  const { key, ctrlKey, metaKey, altKey, repeat } = event;
  if (ctrlKey || metaKey || altKey || document.querySelector("dialog[open]")) return;
  const focused = event.target as HTMLElement;
  const stop = focused.closest<HTMLElement>("[data-stop]");
  if (focused.matches("textarea, select, input:not([type=checkbox], [type=radio])")) {
    if (key === "Escape") stop ? stop.focus() : focused.blur();
    return;
  }
  if (key === "j" || key === "k") {
    const stops = [...document.querySelectorAll<HTMLElement>("[data-stop]")];
    const next = stops[stop ? stops.indexOf(stop) + (key === "j" ? 1 : -1) : 0];
    next?.focus({ preventScroll: true });
    return next?.scrollIntoView({ block: "nearest" });
  }
  const wanted = `[data-key="${CSS.escape(key)}"]`;
  const target = stop?.querySelector<HTMLElement>(wanted) ??
    document.querySelector<HTMLElement>(`${wanted}:not([data-stop] *)`);
  if (!target || repeat) return;
  event.preventDefault();
  if (target instanceof HTMLTextAreaElement) target.focus();
  else target.click();
}
