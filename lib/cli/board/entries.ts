import type { Style } from "../output.ts";
import { branchOf } from "../../git/branch.ts";
import { oneLine, printable } from "../../base/printable.ts";
import type { InboxItem } from "../../features/attention/inbox.ts";
import type { Need, Row } from "../../features/attention/rows.ts";

export const NO_AGENTS = "No agents yet. They show up here as they start; `handback install` sets up the hooks.";

export const LOOKS: Record<Need, { mark: string; style: Style; group: string; counted: string }> = {
  input: { mark: "●", style: "yellow", group: "Waiting for you", counted: "waiting" },
  owed: { mark: "◆", style: "magenta", group: "Stopped with something open", counted: "open" },
  stale: { mark: "!", style: "red", group: "Stale", counted: "stale" },
  done: { mark: "✓", style: "green", group: "Done", counted: "done" },
  working: { mark: "▸", style: "cyan", group: "Working", counted: "working" },
  idle: { mark: "○", style: "dim", group: "Idle", counted: "idle" },
  ended: { mark: "·", style: "dim", group: "Ended", counted: "ended" },
};

/** A row as it is shown. All of its text but `key` is safe to print. */
export interface Entry extends Pick<Row, "need" | "state" | "since" | "tests" | "project" | "headline"> {
  key: string;
  branch: string;
  host: string;
  id: string;
  task: string;
  items: Pick<InboxItem, "kind" | "title" | "detail">[];
}

export function keyOf({ session }: Row): string {
  return `${session.host} ${session.id}`;
}

export function entriesOf(rows: readonly Row[]): Entry[] {
  return rows.map((row): Entry => {
    const { session, need, state, since, tests } = row;
    return {
      key: keyOf(row),
      need,
      state,
      since,
      tests,
      project: oneLine(row.project),
      branch: oneLine(branchOf(session.root) ?? ""),
      host: oneLine(session.host),
      id: oneLine(row.shortId),
      task: oneLine(session.attention.task, 300),
      headline: oneLine(row.headline, 300),
      items: row.inbox.map(({ kind, title, detail }) => ({
        kind,
        title: oneLine(title, 300),
        detail: printable(detail),
      })),
    };
  });
}
