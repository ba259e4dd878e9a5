import { existsSync } from "node:fs";
import { join } from "node:path";
import { hosts } from "../adapters/hosts.ts";
import type { Env } from "../lib/base/paths.ts";
import { projectRoot } from "../lib/base/project_root.ts";
import type { Event } from "../lib/model/event.ts";
import { findHooks } from "./find_hooks.ts";
import { readSettings } from "./settings_file.ts";
import { PROJECT_FLAG } from "./team_command.ts";
import { waits } from "./wanted_hooks.ts";

/** Whether an entry in the user's own settings, or our plugin, gets this event of that host. `waiting` picks the entry. */
export async function userHooksGet(name: string, event: Event, waiting: boolean, env: Env): Promise<boolean> {
  const { settings } = await hosts[name]!.settings();
  const file = join(settings.userDir(env), settings.fileName);
  if (settings.ownFile) return existsSync(file);
  try {
    const isOurs = findHooks(readSettings(file) ?? "", settings).some((hook) =>
      hook.event === event.name && !hook.narrowed && waits(hook) === waiting &&
      hook.command.includes(` hook ${name}`) && !hook.command.includes(PROJECT_FLAG)
    );
    if (isOurs) return true;
  } catch {
    // The host cannot read that file either.
  }
  const { health } = await hosts[name]!.health();
  return health.plugin?.({ env, root: projectRoot(event.cwd), program: undefined, registrations: [] }) !== undefined;
}
