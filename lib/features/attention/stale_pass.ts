// No event tells of an edit by the user or another agent, so a pass is held against the files when it is shown.
import { existsSync } from "node:fs";
import { oneLine } from "../../base/printable.ts";
import { displayPath } from "../../base/within.ts";
import { someOf } from "../../base/wording.ts";
import { hasBytes, sameContent } from "../../model/content.ts";
import { type ProofState, unverified } from "../../model/proof.ts";
import type { Session } from "../../model/session.ts";
import { stopStands } from "../../model/turn.ts";
import type { OwnFile } from "../../model/workspace.ts";
import { callsAfter } from "../../store/calls.ts";
import { loadOwnFiles } from "../../store/files.ts";
import type { Store } from "../../store/store.ts";
import { bytesAt, contentOf, stampOrHash } from "../../workspace/read_file.ts";
import { readStamp, statFile } from "../../workspace/stamps.ts";

/** The session, with the test state of its files as they are now. `isHalted`: no stop of it is on its way. */
export function withCurrentProof(store: Store, session: Session, isHalted = false): Session {
  const known = currentProof(store, session);
  const proof = (known.tests === "passed" || known.tests === "partial") && hasUnseenWork(store, session, isHalted)
    ? unverified(known, "The agent has worked on since the tests passed, and has not come to a stop.")
    : known;
  return proof === session.proof ? session : { ...session, proof };
}

/** No scan follows an ordinary call. Most commands write nothing, so they count only when no stop will tell. */
function hasUnseenWork(store: Store, { key, turn, workspace }: Session, isHalted: boolean): boolean {
  return !stopStands(turn) &&
    callsAfter(store, workspace.scannedThrough).some(({ session, kind, paths, ended }) =>
      session === key && ended !== undefined &&
      (kind === "edit" || kind === "named" ? paths.some((path) => !path.endsWith(".md")) : isHalted)
    );
}

function currentProof(store: Store, { key, root, proof }: Session): ProofState {
  if ((proof.tests !== "passed" && proof.tests !== "partial") || proof.covers?.length === 0) return proof;
  // Of a project that has been moved or removed, the record is all that there is.
  if (!existsSync(root)) return proof;
  const files = loadOwnFiles(store, key);
  const changed = (proof.covers ?? [...files.keys()]).filter((path) => hasChanged(path, files.get(path)));
  const names = someOf(changed.map((path) => oneLine(displayPath(path, root), 80)), 5);
  return changed.length > 0 ? unverified(proof, `${names} changed since the tests passed.`) : proof;
}

function hasChanged(path: string, file: OwnFile | undefined): boolean {
  const stats = statFile(path);
  if (!file || stampOrHash(path, stats) === file.stamp) return false;
  if (typeof stats === "string") return stats !== file.current.kind;
  if (!hasBytes(file.current) || stats.size !== readStamp(file.stamp).size) return true;
  // A touch, or a change that was put back, is none.
  const bytes = (stats.isFile() || stats.isSymbolicLink()) && bytesAt(path, stats);
  return !bytes || !sameContent(contentOf(bytes, stats.mode, file.current.id.length), file.current);
}
