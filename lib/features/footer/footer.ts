import { isLive } from "../attention/holds_part.ts";
import type { Session } from "../../session/session.ts";
import { heldBy } from "../../store/holds.ts";
import { listedSessions, type StoredSession } from "../../store/sessions.ts";
import type { Store } from "../../store/store.ts";
import { displayPath } from "../../base/within.ts";
import { oneLine } from "../../base/printable.ts";
import { someOf } from "../../base/wording.ts";

const MAX_PEERS = 5;

export interface Peer {
  session: string;
  host: string;
  task: string;
  /** The files that both agents hold. */
  shared: string[];
}

/** This is the JSON of `status`. */
export interface Footer {
  session: string;
  task: string;
  /** Of the context window, in percent. */
  context?: number;
  holds: string[];
  tests: Session["tests"];
  testsNote?: string;
  peers: Peer[];
}

export function footerOf(store: Store, { key, session }: Pick<StoredSession, "key" | "session">, now: number): Footer {
  const held = heldBy(store, key);
  const names = (paths: string[]): string[] => paths.map((path) => displayPath(path, session.root));
  const peers = listedSessions(store, now)
    .filter((other) =>
      other.key !== key && other.session.root === session.root && other.session.turn.number > 0 &&
      isLive(other.session, now)
    )
    .map(({ key: theirs, session: { id, host, presence } }): Peer => ({
      session: id,
      host,
      task: presence.task,
      shared: names(heldBy(store, theirs).filter((path) => held.includes(path))),
    })).sort((a, b) => b.shared.length - a.shared.length);
  const { id, presence: { task }, contextUsed: context, tests, testsNote } = session;
  return { session: id, task, context, holds: names(held), tests, testsNote, peers };
}

/** Lines that are safe in a terminal and cannot close the fence around them. */
export function describeFooter({ task, context, holds, tests, testsNote, peers }: Footer): string[] {
  const others = describePeers(peers);
  return [
    ["Task", task || "-"],
    ["Context", context === undefined ? "unknown" : `${context}% used`],
    ["Holds", someOf(holds, 6) || "no files"],
    ["Tests", testsNote ? `${tests}. ${testsNote}` : tests],
    ...(others.length > 0 ? others : ["none"]).map((text, index) => [index === 0 ? "Others" : "", text]),
  ].map(([label, text]) => `${label!.padEnd(8)} ${oneLine(text!, 400).replace(/`{3,}|~{3,}/g, "'")}`);
}

export function describePeers(peers: Peer[]): string[] {
  const lines = peers.slice(0, MAX_PEERS).map(({ host, task, shared }) =>
    `${host}: ${oneLine(task, 60)}${shared.length > 0 ? ` (also holds ${oneLine(someOf(shared))})` : ""}`
  );
  return peers.length > MAX_PEERS ? [...lines, `and ${peers.length - MAX_PEERS} more`] : lines;
}
