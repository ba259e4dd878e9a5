import { detailOf } from "../../features/attention/detail.ts";
import type { InboxItem } from "../../features/attention/inbox.ts";
import { NEEDS, type Row } from "../../features/attention/rows.ts";
import { branchOf } from "../../git/branch.ts";

/** This is the JSON of `board`, and all that the views know of an agent, here or on another machine. */
export interface BoardRow extends Pick<Row, "shortId" | "project" | "state" | "need" | "headline" | "tests"> {
  session: string;
  host: string;
  /** Null for this one. */
  machine: string | null;
  cwd: string;
  branch: string | null;
  since: string;
  task: string;
  turn: number;
  owed: number;
  items: InboxItem[];
  unfinished: boolean;
  pane: string | null;
  /** The socket of that pane's tmux server. */
  socket: string | null;
}

export function boardRowOf(row: Row): BoardRow {
  const { session, shortId, project, state, need, since, tests, headline, inbox } = row;
  const { id, host, root, turn, attention: { task, unfinished, tmux } } = session;
  const stopped = state !== "working" && state !== "needs-input";
  return {
    session: id,
    shortId,
    host,
    machine: null,
    cwd: root,
    project,
    branch: branchOf(root) ?? null,
    state,
    need,
    since: new Date(since).toISOString(),
    task,
    turn: turn.number,
    headline,
    tests,
    owed: inbox.length,
    items: inbox,
    unfinished: unfinished && stopped,
    pane: tmux?.pane ?? null,
    socket: tmux?.socket || null,
    ...detailOf(row),
  };
}

/** The rows of several machines in the order of one board. */
export function merged(...boards: readonly BoardRow[][]): BoardRow[] {
  return boards.flat().sort((a, b) =>
    NEEDS.indexOf(a.need) - NEEDS.indexOf(b.need) ||
    (Date.parse(a.since) - Date.parse(b.since)) * (a.need === "done" || a.need === "ended" ? -1 : 1)
  );
}

/** A name for a session that every command accepts. */
export function nameOf({ machine, shortId }: Pick<BoardRow, "machine" | "shortId">): string {
  return machine ? `${machine}:${shortId}` : shortId;
}
