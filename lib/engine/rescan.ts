import { checkpointSettings } from "../config/config.ts";
import { settleRuns } from "../features/proof/gate.ts";
import type { Session } from "../model/session.ts";
import { updateSession } from "../store/sessions.ts";
import type { Store } from "../store/store.ts";
import type { EventContext } from "./context.ts";

/** A scan for a command, between events. An undo has just written `undone`. */
export async function rescan(
  { files, clock }: Pick<EventContext, "files" | "clock">,
  store: Store,
  session: Session,
  undone?: ReadonlySet<string>,
): Promise<Session> {
  const loaded = await files.config(session.root, session.projectConfig);
  const project = await files.project(session.root, loaded.config.tests);
  const enter = await files.scan(store, session, {
    clock,
    thorough: true,
    checkpoints: checkpointSettings(loaded),
    undone,
  });
  return updateSession(store, session.key, (latest) => {
    const { workspace, files: ownFiles } = enter(latest);
    const scanned = { ...latest, workspace };
    return { ...scanned, proof: settleRuns(store, scanned, ownFiles, [], project, clock()).proof };
  });
}
