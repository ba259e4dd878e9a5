import { oneLine } from "../../base/printable.ts";
import { answering, openAnswer } from "./answer_keys.ts";
import { type Entry, LOOKS } from "./entries.ts";
import type { Key } from "./keys.ts";
import type { Reach, Step, View } from "./view_state.ts";

const MAX_FILTER_LENGTH = 100;

export const EMPTY_VIEW: View = { entries: [], mode: "list", filter: "", page: { lines: [] }, scroll: 0 };

const PAGE_KEYS: Record<string, View["mode"]> = {
  " ": "details",
  l: "details",
  right: "details",
  v: "diff",
  u: "undo",
};
const TURN_STEPS: Record<string, number> = { "[": -1, "]": 1 };

export function showsPage({ mode }: View): boolean {
  return mode !== "list" && mode !== "filter" && mode !== "help";
}

const ANYWHERE: Record<string, Step["action"]> = { "ctrl-c": "quit", "ctrl-z": "suspend", "ctrl-l": "redraw" };

/** The entries that have every word of the filter. */
export function matching({ entries, filter }: View): Entry[] {
  const words = filter.toLowerCase().split(" ");
  return entries.filter(({ project, branch, host, id, state, need, tests, task, headline }) => {
    const text = [project, branch, host, id, state, LOOKS[need].counted, tests, task, headline].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

/** Applies `change`. The selection stays on its agent, or if that is gone, in its place. */
export function update(view: View, change: Partial<View>): View {
  const next = { ...view, ...change };
  const shown = matching(next);
  if (shown.some(({ key }) => key === next.selected)) return next;
  const place = Math.max(0, matching(view).findIndex(({ key }) => key === view.selected));
  return { ...next, selected: (shown[place] ?? shown.at(-1))?.key, mode: showsPage(next) ? "list" : next.mode };
}

export function press(before: View, key: Key, reach: Reach): Step {
  const view = { ...before, notice: undefined };
  const answered = view.mode === "answer" && !ANYWHERE[String(key)] ? answering(view, key, reach) : undefined;
  if (answered) return answered;
  if (typeof key !== "string") return { view: view.mode === "filter" ? typed(view, oneLine(key.pasted)) : view };
  if (ANYWHERE[key]) return { view, action: ANYWHERE[key] };
  if (view.mode === "filter" && [...key].length === 1) return { view: typed(view, key === " " ? key : oneLine(key)) };
  const distance = distanceOf(key, reach.page);
  if (distance) return { view: moved(view, distance, reach) };
  return view.mode === "filter" ? { view: edited(view, key) } : commanded(view, key);
}

function distanceOf(key: string, page: number): number | undefined {
  const distances: Record<string, number> = {
    up: -1,
    k: -1,
    down: 1,
    j: 1,
    "page-up": -page,
    "page-down": page,
    home: -Infinity,
    g: -Infinity,
    end: Infinity,
    G: Infinity,
  };
  return distances[key];
}

function moved(view: View, distance: number, { maxScroll }: Reach): View {
  const within = (from: number, last: number): number => Math.max(0, Math.min(last, Math.min(from, last) + distance));
  if (showsPage(view) || view.mode === "help") return { ...view, scroll: within(view.scroll, maxScroll) };
  const shown = matching(view);
  return {
    ...view,
    selected: shown[within(shown.findIndex(({ key }) => key === view.selected), shown.length - 1)]?.key,
  };
}

function typed(view: View, text: string): View {
  return update(view, { filter: [...view.filter + text].slice(0, MAX_FILTER_LENGTH).join("") });
}

function edited(view: View, key: string): View {
  const changes: Record<string, Partial<View>> = {
    enter: { mode: "list" },
    escape: { mode: "list", filter: "" },
    "ctrl-u": { filter: "" },
    backspace: view.filter ? { filter: [...view.filter].slice(0, -1).join("") } : { mode: "list" },
  };
  return update(view, changes[key] ?? {});
}

function commanded(view: View, key: string): Step {
  const open = (mode: View["mode"]): Step => ({ view: { ...view, mode, scroll: 0 } });
  if (key === "q") return { view, action: "quit" };
  if (view.mode === "help") return open("list");
  if (key === "?") return open("help");
  if (key === "/") return open("filter");
  if (view.mode === "undo") return key === "y" ? { ...open("list"), action: "confirm" } : open("list");
  if (showsPage(view) && ["escape", "left", "h", " "].includes(key)) return open("list");
  if (key === "escape") return view.filter ? { view: update(view, { filter: "" }) } : { view, action: "quit" };
  if (key === "D") return { view, action: "restore" };
  if (view.selected === undefined) return { view };
  if (key === "X") return { view, action: "stop" };
  if (key === "s") {
    const item = view.entries.find((entry) => entry.key === view.selected)!.items.find(({ sendBack }) => sendBack);
    if (!item) return { view: { ...view, notice: "It has no finding to send back." } };
    return { view, action: "send", request: { verb: "reply", item: item.id, sendBack: true } };
  }
  if (key === "a" || key === "r") return openAnswer(view, key === "r");
  const load = (mode: View["mode"], turn: number | undefined): Step => ({
    view: { ...view, mode, turn, scroll: 0, page: { lines: [] } },
    action: "load",
  });
  const shown = showsPage(view) ? view.page.turn : undefined;
  if (PAGE_KEYS[key]) return load(PAGE_KEYS[key], shown);
  if (TURN_STEPS[key]) {
    return shown === undefined ? load("details", undefined) : load(view.mode, shown + TURN_STEPS[key]);
  }
  return { view, action: key === "enter" ? "jump" : key === "d" ? "dismiss" : undefined };
}
