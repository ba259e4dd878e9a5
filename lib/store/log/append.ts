// This loads node:crypto, so the hook imports it only when there is something to log.
import { recordInternalError } from "../internal_errors.ts";
import type { Store } from "../store.ts";
import { ensureSigner, keyFile } from "./key.ts";
import { hashLine, isEntry, NOTHING, parseLine, type Position, signLine, UNSEALED } from "./line.ts";
import type { LogRecord } from "./record.ts";
import { addLine, isUnused, lastLines, readMark, writeMark } from "./rows.ts";
import { sealLine, soundSeal } from "./seal.ts";

/** Chains, signs and stores `records`. The caller holds a transaction. */
export function appendLog(store: Store, stateDir: string, records: LogRecord[]): void {
  if (records.length === 0) return;
  const signer = ensureSigner(stateDir);
  // The chain goes on from the seal, not from the last row: a new signature must not vouch for an altered tail.
  const seal = soundSeal(store);
  let { next, prev } = seal ?? unsealedEnd(store);
  for (const { at, kind, host, session, cwd, summary, detail } of records) {
    const line = signLine({ seq: next++, at, kind, host, session, cwd, summary, detail, prev }, signer);
    addLine(store, line);
    prev = hashLine(line);
  }
  writeMark(store, "seal", sealLine({ next, prev }, seal?.anchor ?? hashLine(readMark(store, "anchor")), signer));
  if (seal && seal.key !== signer.publicKey) {
    const message = `${keyFile(stateDir)} was lost or damaged; the log has a new key from entry ${seal.next} on`;
    recordInternalError(stateDir, { at: records[0]!.at, host: records[0]!.host, message });
  }
}

function unsealedEnd(store: Store): Position {
  if (isUnused(store)) return { next: 1, prev: NOTHING };
  const last = parseLine(lastLines(store, 1)[0] ?? readMark(store, "anchor") ?? "");
  return { next: isEntry(last) ? last.seq + 1 : last?.next ?? 1, prev: UNSEALED };
}
