// The project's config holds still from one prompt to the next, and the user hears of a gate that it weakens.
import { projectConfigFile } from "../base/paths.ts";
import { loadConfig, type LoadedConfig } from "../config/load.ts";
import type { Session } from "../model/session.ts";
import type { HookContext } from "./context.ts";
import type { SessionHandle } from "./with_session.ts";

/** `fromDisk` is the config as a handler has just read it, if it did. */
export async function configOf(
  { event, env }: HookContext,
  { root, projectConfig }: Session,
  fromDisk?: LoadedConfig,
): Promise<LoadedConfig> {
  const pinned = event.kind === "prompt" && !event.agentId ? undefined : projectConfig;
  return fromDisk && (!pinned || pinned.stamp === fromDisk.project.stamp)
    ? fromDisk
    : await loadConfig(root, env, pinned);
}

export function withConfigPinned(session: Session, { project: { stamp, text } }: LoadedConfig): Session {
  const { projectConfig: pinned } = session;
  return pinned?.stamp === stamp ? session : { ...session, projectConfig: { stamp, text, told: pinned?.told } };
}

/** For a stop that stands. Each state of the file is told once. */
export function configNotice({ loaded: { narrowed }, session, update }: SessionHandle): string | undefined {
  const told = narrowed.join("; ");
  if (told === "" || told === session.projectConfig?.told) return undefined;
  update((latest) => ({ ...latest, projectConfig: { ...latest.projectConfig!, told } }));
  return `${projectConfigFile(session.root)} weakens your checks in this project: ${told}.`;
}
