import { oneLine } from "../../base/printable.ts";
import { displayPath } from "../../base/within.ts";
import { someOf } from "../../base/wording.ts";
import type { TestState } from "../../model/proof.ts";
import type { Session } from "../../model/session.ts";
import { listedSessions } from "../../store/sessions.ts";
import type { Store } from "../../store/store.ts";
import { uncommittedEditsOf } from "../../store/uncommitted_edits.ts";
import { isLive } from "../../turn/liveness.ts";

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
  tests: TestState;
  testsNote?: string;
  peers: Peer[];
}

export function footerOf(store: Store, session: Session, now: number): Footer {
  const { key, id, root, attention: { task }, footer, proof } = session;
  const held = new Set(uncommittedEditsOf(store, key));
  const names = (paths: string[]): string[] => paths.map((path) => displayPath(path, root));
  const peers = listedSessions(store, now)
    .filter((other) => other.key !== key && other.root === root && other.turn.number > 0 && isLive(other, now))
    .map((other): Peer => ({
      session: other.id,
      host: other.host,
      task: other.attention.task,
      shared: names(uncommittedEditsOf(store, other.key).filter((path) => held.has(path))),
    })).sort((a, b) => b.shared.length - a.shared.length);
  const holds = names([...held]);
  return { session: id, task, context: footer.contextUsed, holds, tests: proof.tests, testsNote: proof.note, peers };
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
