import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { fail, type Finding, type HostHealth, ok, type Site } from "../../lib/model/host_health.ts";
import { valueIn } from "../../lib/base/read_json.ts";
import { disabledParts } from "../../lib/config/disabled.ts";
import { hooksSwitchCheck, sampleSessionStart } from "../common/health.ts";
import { userDir } from "./paths.ts";

export const health: HostHealth = {
  sampleEvent: sampleSessionStart,
  plugin(site) {
    const switches = settingsFiles(site).flatMap((file) =>
      Object.entries(valueIn(file, "enabledPlugins") ?? {}).flatMap(([name, on]) =>
        name.startsWith("handback@") ? [{ file, name, on }] : []
      )
    );
    // Each marketplace's copy has its own switch, and the first file that names it decides.
    return switches.find((one) => one.on && one === switches.find(({ name }) => name === one.name))?.file;
  },
  obstacles,
};

function obstacles(site: Site): Finding[] {
  const files = settingsFiles(site);
  const deciding = (...keys: string[]): string | undefined =>
    files.find((file) => valueIn(file, ...keys) !== undefined);
  const findings = [hooksSwitchCheck(files)].filter(({ status }) => status !== "ok");
  const policy = managedFiles().find((file) => valueIn(file, "allowManagedHooksOnly") === true);
  if (policy) {
    findings.push(
      fail(
        "enabled",
        `The policy in ${policy} allows only managed hooks.`,
        "Ask your administrator to add handback's hooks to it.",
      ),
    );
  }
  const envFile = deciding("env", "HANDBACK_DISABLE");
  if (envFile && disabledParts({ HANDBACK_DISABLE: String(valueIn(envFile, "env", "HANDBACK_DISABLE")) }) === "all") {
    findings.push(fail("enabled", `${envFile} sets HANDBACK_DISABLE.`, `Remove "HANDBACK_DISABLE" from ${envFile}.`));
  }
  return findings.length > 0 ? findings : [ok("enabled", "No setting or policy file switches hooks off.")];
}

/** The one that wins comes first. */
function settingsFiles({ root, env }: Site): string[] {
  const project = join(root, ".claude");
  return [
    ...managedFiles(),
    join(project, "settings.local.json"),
    join(project, "settings.json"),
    join(userDir(env), "settings.json"),
  ];
}

function managedFiles(): string[] {
  const dirs: Partial<Record<string, string>> = {
    darwin: "/Library/Application Support/ClaudeCode",
    win32: "C:\\Program Files\\ClaudeCode",
  };
  const dir = dirs[process.platform] ?? "/etc/claude-code";
  const parts = join(dir, "managed-settings.d");
  return [
    ...existsSync(parts) ? readdirSync(parts).sort().reverse().map((name) => join(parts, name)) : [],
    join(dir, "managed-settings.json"),
  ];
}
