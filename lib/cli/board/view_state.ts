import type { Request } from "../../app/answer/request.ts";
import type { Entry } from "./entries.ts";
import type { Span } from "./lines.ts";

/** Text about the selected agent, which scrolls. */
export interface Page {
  lines: Span[];
  /** The turn that it is about. */
  turn?: number;
}

/** All that the watch view shows. */
export interface View {
  entries: Entry[];
  /** The key of the selected entry. */
  selected?: string;
  mode: "list" | "filter" | "help" | "details" | "diff" | "undo" | "answer";
  filter: string;
  page: Page;
  /** The turn that the user has stepped to. */
  turn?: number;
  /** The item that the answer page shows. It stays as it was shown, whatever the agent asks meanwhile. */
  item?: Entry["items"][number];
  /** The reply or the reason that is being typed there. */
  draft?: string;
  /** The first line shown of the page or the help. */
  scroll: number;
  /** What the last key led to. The next one clears it. */
  notice?: string;
  /** Why the entries may be out of date. */
  problem?: string;
  /** A sentence for each other machine that does not answer. */
  missing?: string[];
}

/** How far keys move in the frame that is on the screen. */
export interface Reach {
  page: number;
  maxScroll: number;
}

export interface Step {
  view: View;
  action?:
    | "quit"
    | "suspend"
    | "redraw"
    | "jump"
    | "dismiss"
    | "restore"
    | "stop"
    | "load"
    | "confirm"
    | "show"
    | "send";
  /** With `send`. */
  request?: Request;
}
