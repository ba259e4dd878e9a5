import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Env } from "../lib/base/paths.ts";
import { projectRoot, realPath } from "../lib/base/project_root.ts";
import { commandLine, wordsOf } from "./command_line.ts";
import type { HostSettings, Scope, Target } from "../lib/model/host_settings.ts";
import { onPath } from "../lib/base/on_path.ts";
import { launcher } from "../lib/base/launcher.ts";
import { ourHooks } from "./merge.ts";
import { ownership } from "./ownership.ts";
import { backupFolder, readReceipt } from "./receipt.ts";
import { readSettings } from "./settings_file.ts";

export function isPresent(host: HostSettings, env: Env): boolean {
  return existsSync(host.userDir(env)) || host.programs.some((program) => onPath(program, env).length > 0);
}

export function settingsPath(host: HostSettings, scope: Scope, cwd: string, env: Env): string {
  return join(scope === "user" ? host.userDir(env) : join(projectRoot(cwd), host.projectDir), host.fileName);
}

/** Reads, and writes nothing. Throws when the file cannot be edited safely. */
export function readTarget(name: string, host: HostSettings, path: string, env: Env): Target {
  const file = realPath(path);
  const text = readSettings(file);
  const backups = backupFolder(name, file, env);
  const receipt = readReceipt(backups);
  const isOurs = ownership(name, launcher(env, []), receipt.commands, host.commandEnding);
  const ours = ourHooks(text ?? "", host, isOurs);
  // A link that the hooks already use is kept, whatever today's PATH: a changed command loses the host's trust.
  const words = launcher(env, ours.flatMap(({ command }) => wordsOf(command, host.commandEnding)?.[0] ?? []));
  const command = commandLine([...words, "hook", name], process.platform === "win32" ? host.windowsShell : "sh") +
    (host.commandEnding ?? "");
  return { host, file, text, backups, receipt, command, isOurs, ours };
}
