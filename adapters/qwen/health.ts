import { join } from "node:path";
import { valueIn } from "../../lib/base/read_json.ts";
import { fail, type Finding, type HostHealth, type Site } from "../../lib/model/host_health.ts";
import { isTrustedFolder } from "../common/folder_trust.ts";
import { hooksSwitchCheck, sampleSessionStart } from "../common/health.ts";
import { userDir } from "./paths.ts";

const SYSTEM_DIRS: Partial<Record<string, string>> = {
  darwin: "/Library/Application Support/QwenCode",
  win32: "C:\\ProgramData\\qwen-code",
};

export const health: HostHealth = {
  sampleEvent: sampleSessionStart,
  obstacles: (site) => [hooksSwitchCheck(settingsFiles(site)), ...modeCheck(site), ...trustCheck(site)],
};

/** The one that wins comes first. */
function settingsFiles({ root, env }: Site): string[] {
  const system = env.QWEN_CODE_SYSTEM_SETTINGS_PATH ??
    join(SYSTEM_DIRS[process.platform] ?? "/etc/qwen-code", "settings.json");
  return [system, join(root, ".qwen", "settings.json"), join(userDir(env), "settings.json")];
}

function modeCheck({ env }: Site): Finding[] {
  return ["QWEN_CODE_SAFE_MODE", "QWEN_CODE_SIMPLE"].filter((name) => /^(?:1|true)$/i.test(env[name] ?? ""))
    .map((name) => fail("enabled", `With ${name} set, Qwen Code runs no hooks.`, `Unset ${name}.`));
}

/** Folder trust is off unless the user switches it on, and then holds back only a project's hooks. */
function trustCheck(site: Site): Finding[] {
  const { root, env, registrations } = site;
  const isOn = settingsFiles(site).some((file) => valueIn(file, "security", "folderTrust", "enabled") === true);
  if (!isOn || registrations.some(({ scope }) => scope === "user") || isTrustedFolder(root, userDir(env))) return [];
  const detail = `Qwen Code does not trust ${root}, and runs none of its hooks.`;
  return [fail("trust", detail, "Open Qwen Code there and trust the folder.")];
}
