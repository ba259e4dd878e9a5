import type { Style } from "../output.ts";
import type { BoardRow } from "../../app/board.ts";
import { nameOf } from "../../app/candidate.ts";
import type { SessionName } from "../../app/schemas.ts";
import { oneLine, printable } from "../../base/printable.ts";
import type { InboxItem } from "../../features/attention/inbox_item.ts";
import type { Need, Row } from "../../features/attention/rows.ts";
import { damageWords } from "../problem_view.ts";

export const NO_AGENTS = "No agents yet. They show up here as they start; `handback install` sets up the hooks.";

export const LOOKS: Record<Need, { mark: string; style: Style; group: string; counted: string }> = {
  input: { mark: "●", style: "yellow", group: "Waiting for you", counted: "waiting" },
  owed: { mark: "◆", style: "magenta", group: "Something open", counted: "open" },
  stale: { mark: "!", style: "red", group: "Stale", counted: "stale" },
  done: { mark: "✓", style: "green", group: "Done", counted: "done" },
  working: { mark: "▸", style: "cyan", group: "Working", counted: "working" },
  idle: { mark: "○", style: "dim", group: "Idle", counted: "idle" },
  ended: { mark: "·", style: "dim", group: "Ended", counted: "ended" },
};

/** A row as it is shown. All of its text but `key` and an item's id is safe to print. */
export interface Entry extends Pick<Row, "need" | "state" | "since" | "project" | "headline"> {
  tests: BoardRow["tests"];
  key: string;
  branch: string;
  host: string;
  id: string;
  task: string;
  items: Pick<InboxItem, "id" | "kind" | "title" | "detail" | "sendBack">[];
  running?: { what: string; since: number };
  /** What the user has queued for it, in a word or two. */
  steering?: string;
  problems: string[];
  /** One word for the worst of them. */
  damage?: string;
}

export function keyOf({ machine, host, session }: BoardRow): string {
  return `${machine ? `${machine}:` : ""}${host} ${session}`;
}

export function exactSession({ host, session }: BoardRow): SessionName {
  return { host, id: session };
}

export function entriesOf(rows: readonly BoardRow[]): Entry[] {
  return rows.map((row): Entry => ({
    key: keyOf(row),
    need: row.need,
    state: row.state,
    since: Date.parse(row.since),
    tests: row.tests,
    project: oneLine(row.project),
    branch: oneLine(row.branch ?? ""),
    host: oneLine(row.host),
    id: oneLine(nameOf(row)),
    task: oneLine(row.task, 300),
    headline: oneLine(row.headline, 300),
    running: row.running ? { what: oneLine(row.running.what, 100), since: Date.parse(row.running.since) } : undefined,
    steering: row.stop
      ? (row.stop === "queued" ? "stop queued" : "stopping")
      : row.queued.length > 0
      ? "note queued"
      : undefined,
    problems: row.problems.map(({ message }) => oneLine(message, 300)),
    damage: damageWords(row.problems)[0],
    items: row.items.map(({ id, kind, title, detail, sendBack }) => ({
      id,
      sendBack: sendBack && printable(sendBack),
      kind,
      title: oneLine(title, 300),
      detail: printable(detail),
    })),
  }));
}
