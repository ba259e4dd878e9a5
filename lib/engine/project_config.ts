// The project's config holds still from one prompt to the next.
import type { LoadedConfig } from "../config/config.ts";
import type { Session } from "../model/session.ts";
import type { EventContext } from "./context.ts";

/** `fromDisk` is the config as a handler has just read it, if it did. */
export async function configOf(
  { event, files }: EventContext,
  { root, projectConfig }: Session,
  fromDisk?: LoadedConfig,
): Promise<LoadedConfig> {
  const pinned = event.kind === "prompt" && !event.agentId ? undefined : projectConfig;
  return fromDisk && (!pinned || pinned.stamp === fromDisk.project.stamp) ? fromDisk : await files.config(root, pinned);
}

export function withConfigPinned(session: Session, { project: { stamp, text } }: LoadedConfig): Session {
  const { projectConfig: pinned } = session;
  return pinned?.stamp === stamp ? session : { ...session, projectConfig: { stamp, text, told: pinned?.told } };
}
