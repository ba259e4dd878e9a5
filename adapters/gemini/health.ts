import { existsSync } from "node:fs";
import { join } from "node:path";
import { fail, type Finding, type HostHealth, ok, type Site, warn } from "../../lib/model/host_health.ts";
import { valueIn } from "../../lib/base/read_json.ts";
import { isTrustedFolder } from "../common/folder_trust.ts";
import { sampleSessionStart } from "../common/health.ts";
import { userDir } from "./paths.ts";

const SYSTEM_DIRS: Partial<Record<string, string>> = {
  darwin: "/Library/Application Support/GeminiCli",
  win32: "C:\\ProgramData\\gemini-cli",
};

export const health: HostHealth = {
  sampleEvent: sampleSessionStart,
  plugin,
  obstacles: (site) => [switchCheck(site), ...trustCheck(site)],
};

function plugin({ root, env }: Site): string | undefined {
  const extensions = join(userDir(env), "extensions");
  const rules = [valueIn(join(extensions, "extension-enablement.json"), "handback", "overrides") ?? []].flat();
  const here = `/${root.replaceAll("\\", "/")}/`.replace(/\/+/g, "/");
  // A rule is a folder: "!" before it disables, "*" after it takes in its subfolders. The last that fits decides.
  const deciding = rules.map(String).findLast((rule) => {
    const dir = rule.replace(/^!|\*$/g, "");
    return rule.endsWith("*") ? here.startsWith(dir) : here === dir;
  });
  const dir = join(extensions, "handback");
  return existsSync(dir) && !deciding?.startsWith("!") ? dir : undefined;
}

/** The one that wins comes first. */
function settingsFiles({ root, env }: Site): string[] {
  const system = env.GEMINI_CLI_SYSTEM_SETTINGS_PATH ??
    join(SYSTEM_DIRS[process.platform] ?? "/etc/gemini-cli", "settings.json");
  return [system, join(root, ".gemini", "settings.json"), join(userDir(env), "settings.json")];
}

function switchCheck(site: Site): Finding {
  const files = settingsFiles(site);
  const deciding = files.find((file) => valueIn(file, "hooksConfig", "enabled") !== undefined);
  if (deciding && valueIn(deciding, "hooksConfig", "enabled") === false) {
    return fail("enabled", `${deciding} switches hooks off.`, `Remove "hooksConfig.enabled" from ${deciding}.`);
  }
  const listing = files.find((file) => [valueIn(file, "hooksConfig", "disabled")].flat().includes("handback"));
  return listing
    ? fail("enabled", `${listing} lists handback as disabled.`, "In Gemini CLI, type: /hooks enable handback")
    : ok("enabled", "No setting switches hooks off.");
}

function trustCheck(site: Site): Finding[] {
  const { root, env, registrations } = site;
  const folderTrust = settingsFiles(site).map((file) => valueIn(file, "security", "folderTrust", "enabled")).find((
    on,
  ) => on !== undefined);
  if (folderTrust === false || env.GEMINI_CLI_TRUST_WORKSPACE === "true") return [];
  if (isTrustedFolder(root, userDir(env))) return [ok("trust", `Gemini CLI trusts ${root}.`)];
  const report = registrations.some(({ scope }) => scope === "project") ? fail : warn;
  return [
    report(
      "trust",
      `Gemini CLI does not trust ${root}, and runs no hooks there.`,
      "Open Gemini CLI there and trust the folder.",
    ),
  ];
}
