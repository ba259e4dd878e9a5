import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Env } from "../lib/base/paths.ts";
import { projectRoot, realPath } from "../lib/base/project_root.ts";
import { commandLine, wordsOf } from "./command_line.ts";
import { hooksInOwnFile } from "./own_file.ts";
import { PROJECT_FLAG, teamCommand } from "./team_command.ts";
import { wantedHooks } from "./wanted_hooks.ts";
import type { HostSettings, NamedHost, Scope, Target } from "../lib/model/host_settings.ts";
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
export function readTarget([name, host]: NamedHost, scope: Scope, path: string, env: Env, version?: string): Target {
  const file = realPath(path);
  const text = readSettings(file);
  const backups = backupFolder(name, file, env);
  const receipt = readReceipt(backups);
  const isOurs = ownership(name, launcher(env, []), receipt.commands, host.commandEnding);
  const ours = host.ownFile ? hooksInOwnFile(text) : ourHooks(text ?? "", host, isOurs);
  // A link that the hooks already use is kept, whatever today's PATH: a changed command loses the host's trust.
  const program = launcher(env, ours.flatMap(({ command }) => wordsOf(command, host.commandEnding)?.[0] ?? []));
  const shell = process.platform === "win32" ? host.windowsShell : "sh";
  const ownCommand = (...flags: string[]): string =>
    commandLine([...program, "hook", name, ...flags], shell) + (host.commandEnding ?? "");
  const isTrusted = host.afterMove !== undefined && ours.some(({ command }) => command === ownCommand());
  const forTeam = scope === "project" && !isTrusted;
  const words = forTeam ? ["handback", "hook", name, PROJECT_FLAG] : [...program, "hook", name];
  const commandWith = !forTeam
    ? ownCommand
    : (...flags: string[]): string => host.ownFile ? words.join(" ") : teamCommand([...words.slice(1), ...flags]);
  // A teammate may have any supported version.
  const wanted = forTeam ? wantedHooks(host, commandWith) : wantedHooks(host, commandWith, version, ours);
  return {
    host,
    scope,
    version,
    file,
    text,
    backups,
    receipt,
    words,
    command: commandWith(),
    ownCommand: ownCommand(),
    wanted,
    isOurs,
    ours,
  };
}
