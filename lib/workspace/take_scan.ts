import type { Session } from "../model/session.ts";
import type { OwnFile, WorkspaceState } from "../model/workspace.ts";
import { loadOwnFiles } from "../store/files.ts";
import type { Store } from "../store/store.ts";
import { enterScan } from "./enter_scan.ts";
import { type ScanOptions, scanWorkspace } from "./scan.ts";

/** Scans now, with no lock. The function that it gives stores the scan, and its caller holds a transaction. */
export function takeScan(
  store: Store,
  session: Session,
  options: ScanOptions,
): (latest: Session) => { workspace: WorkspaceState; files: Map<string, OwnFile> } {
  const early = scanWorkspace(store, session, options);
  return (latest) => {
    const { key, workspace } = latest;
    // Another hook of this session may have scanned meanwhile. If it began no earlier than ours, its scan will do.
    if (workspace.scans !== early.after && workspace.scannedThrough >= early.through) {
      return { workspace, files: loadOwnFiles(store, key) };
    }
    const scan = workspace.scans === early.after ? early : scanWorkspace(store, latest, options);
    return { workspace: enterScan(store, latest, scan, options.undone), files: scan.ownFiles };
  };
}
