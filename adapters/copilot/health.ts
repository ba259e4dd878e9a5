import { join } from "node:path";
import { valueIn } from "../../lib/base/read_json.ts";
import { isWithin } from "../../lib/base/within.ts";
import { fail, type Finding, type HostHealth, type Site } from "../../lib/model/host_health.ts";
import { hooksSwitchCheck, sampleSessionStart } from "../common/health.ts";
import { userDir } from "./paths.ts";

export const health: HostHealth = {
  sampleEvent: sampleSessionStart,
  obstacles: (site) => [hooksSwitchCheck(settingsFiles(site)), ...trustCheck(site)],
};

/** The one that wins comes first. */
function settingsFiles({ root, env }: Site): string[] {
  const project = join(root, ".github", "copilot");
  return [
    join(project, "settings.local.json"),
    join(project, "settings.json"),
    join(userDir(env), "settings.json"),
    join(userDir(env), "config.json"),
  ];
}

function trustCheck({ root, env, registrations }: Site): Finding[] {
  const trusted = [valueIn(join(userDir(env), "config.json"), "trustedFolders") ?? []].flat().map(String);
  if (registrations.some(({ scope }) => scope === "user") || trusted.some((dir) => isWithin(root, dir))) return [];
  const detail = `Copilot does not trust ${root}, and runs none of its hooks.`;
  return [fail("trust", detail, "Open Copilot there and trust the folder.")];
}
