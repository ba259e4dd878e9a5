import type { Store } from "../store.ts";
import { ensureSigner } from "./key.ts";
import { hashLine, isEntry, parseLine, type Position, signLine } from "./line.ts";
import { allRows, dropRowsThrough, readMark, writeMark } from "./rows.ts";
import { sealLine, soundSeal } from "./seal.ts";
import { verifyLines } from "./verify.ts";

interface Cut extends Position {
  /** The last row to go. */
  key: number;
}

/**
 * Replaces the oldest entries, up to the first one made at or after `before`, with a signed anchor. The caller holds a
 * transaction. A log with a false seal is left as it is.
 */
export function pruneLog(store: Store, stateDir: string, before: number): void {
  const cut = findCut(store, before);
  const seal = cut && soundSeal(store);
  if (!cut || !seal) return;
  const signer = ensureSigner(stateDir);
  const dropped = verifyLines(linesThrough(store, cut.key, sealLine(cut, seal.anchor, signer)));
  const intact = dropped.ok && dropped.prunedIntact;
  const anchor = signLine({ kind: "anchor", at: Date.now(), next: cut.next, prev: cut.prev, intact }, signer);
  dropRowsThrough(store, cut.key);
  writeMark(store, "anchor", anchor);
  writeMark(store, "seal", sealLine(seal, hashLine(anchor), signer));
}

function findCut(store: Store, before: number): Cut | undefined {
  let last: { key: number; line: string; seq: number } | undefined;
  for (const { key, line } of allRows(store)) {
    const entry = parseLine(line);
    if (!isEntry(entry)) continue;
    if (entry.at >= before) break;
    last = { key, line, seq: entry.seq };
  }
  return last && { key: last.key, next: last.seq + 1, prev: hashLine(last.line) };
}

function* linesThrough(store: Store, lastKey: number, seal: string): Generator<string> {
  const anchor = readMark(store, "anchor");
  if (anchor !== undefined) yield anchor;
  for (const { key, line } of allRows(store)) {
    if (key > lastKey) break;
    yield line;
  }
  yield seal;
}
