// Finds the entries that get the same event as the one that has started us, so that only one handles it.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { hosts } from "../adapters/hosts.ts";
import type { Env } from "../lib/base/paths.ts";
import { projectRoot } from "../lib/base/project_root.ts";
import type { FoundHook, HostSettings } from "../lib/model/host_settings.ts";
import { findHooks } from "./find_hooks.ts";
import { readSettings } from "./settings_file.ts";
import { PROJECT_FLAG } from "./team_command.ts";
import { waits } from "./wanted_hooks.ts";

/** Whether an entry in the user's own settings, or our plugin, gets the event. Without `event`, any will do. */
export async function userEntryGets(
  name: string,
  { event, waiting = false }: { event?: string; waiting?: boolean },
  cwd: string,
  env: Env,
): Promise<boolean> {
  const { settings } = await hosts[name]!.settings();
  const file = join(settings.userDir(env), settings.fileName);
  if (settings.ownFile) return existsSync(file);
  const isThere = ourHooksIn(file, name, settings).some((hook) =>
    (event ?? hook.event) === hook.event && waits(hook) === waiting && !hook.command.includes(PROJECT_FLAG)
  );
  if (isThere) return true;
  const { health } = await hosts[name]!.health();
  return health.plugin?.({ env, root: projectRoot(cwd), program: undefined, registrations: [] }) !== undefined;
}

/** Whether the host has entries of its own here, the user's or the project's. */
export async function hasOwnEntries(name: string, cwd: string, env: Env): Promise<boolean> {
  if (await userEntryGets(name, {}, cwd, env)) return true;
  const { settings } = await hosts[name]!.settings();
  return ourHooksIn(join(projectRoot(cwd), settings.projectDir, settings.fileName), name, settings).length > 0;
}

function ourHooksIn(file: string, name: string, settings: HostSettings): FoundHook[] {
  try {
    return findHooks(readSettings(file) ?? "", settings)
      .filter(({ narrowed, command }) => !narrowed && command.includes(` hook ${name}`));
  } catch {
    // The host cannot read that file either.
    return [];
  }
}
