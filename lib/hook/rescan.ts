import { loadConfig } from "../config/load.ts";
import { readProject, settleRuns } from "../features/proof/gate.ts";
import type { Session } from "../model/session.ts";
import type { Store } from "../store/store.ts";
import { enterScan } from "../workspace/enter_scan.ts";
import { scanWorkspace } from "../workspace/scan.ts";
import { updateSession } from "./read_store.ts";

/** A scan for a command, between events. An undo has just written `undone`. */
export async function rescan(store: Store, session: Session, undone?: ReadonlySet<string>): Promise<Session> {
  const { env } = process;
  const { config } = await loadConfig(session.root, env, session.projectConfig);
  const project = await readProject(session.root, config.tests, env);
  const scan = scanWorkspace(store, session, { env, clock: Date.now, thorough: true, checkpoints: config.checkpoints });
  return updateSession(store, session.key, (latest) => {
    // A hook has just done the same.
    if (latest.workspace.scans !== scan.after) return latest;
    const scanned = { ...latest, workspace: enterScan(store, latest, scan, undone) };
    return { ...scanned, proof: settleRuns(store, scanned, scan.ownFiles, [], project, scan.at).proof };
  });
}
