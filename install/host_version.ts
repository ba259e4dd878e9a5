import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { statOf } from "../lib/base/disk.ts";
import { onPath } from "../lib/base/on_path.ts";
import { type Env, stateDir } from "../lib/base/paths.ts";
import { realPath } from "../lib/base/project_root.ts";
import { runProgram } from "../lib/base/run_program.ts";
import type { HostSettings } from "../lib/model/host_settings.ts";

/** The versions of the host's programs on PATH, the lowest first. They all read the same settings. */
export async function hostVersions({ programs }: HostSettings, env: Env): Promise<string[]> {
  const [found = []] = programs.map((name) => onPath(name, env)).filter((paths) => paths.length > 0);
  const distinct = new Map(found.toReversed().map((path) => [realPath(path), path])).values();
  const outcomes = await Promise.all(Array.from(distinct, (program) => runProgram(program, ["--version"], env)));
  return outcomes.flatMap(({ stdout }) => /\d+\.\d+\.\d+/.exec(stdout)?.[0] ?? [])
    .sort((a, b) => isOlder(a, b) ? -1 : 1);
}

export function isOlder(version: string | undefined, than: string | undefined): boolean {
  return version !== undefined && than !== undefined && version.localeCompare(than, "en", { numeric: true }) < 0;
}

export function isLaterMajor(version: string | undefined, than: string | undefined): boolean {
  return parseInt(version ?? "") > parseInt(than ?? "");
}

/** When this major version was first found here. No event names its host's version, so only later ones can be its own. */
export function firstFoundAt(name: string, version: string, env: Env, now: number): number {
  const file = join(stateDir(env), "versions", `${name}-${parseInt(version)}`);
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(file, "", { flag: "wx" });
  } catch {
    // It is there already, or `doctor` tells what is wrong with the folder.
  }
  return statOf(file)?.mtimeMs ?? now;
}
