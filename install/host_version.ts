import { onPath } from "../lib/base/on_path.ts";
import type { Env } from "../lib/base/paths.ts";
import { realPath } from "../lib/base/project_root.ts";
import { runProgram } from "../lib/base/run_program.ts";
import type { HostSettings } from "../lib/model/host_settings.ts";

/** The lowest version among the host's programs on PATH, since they all read the same settings. */
export async function hostVersion({ programs }: HostSettings, env: Env): Promise<string | undefined> {
  const [found = []] = programs.map((name) => onPath(name, env)).filter((paths) => paths.length > 0);
  const distinct = new Map(found.toReversed().map((path) => [realPath(path), path])).values();
  const outcomes = await Promise.all(Array.from(distinct, (program) => runProgram(program, ["--version"], env)));
  return outcomes.flatMap(({ stdout }) => /\d+\.\d+\.\d+/.exec(stdout)?.[0] ?? [])
    .sort((a, b) => isOlder(a, b) ? -1 : 1)[0];
}

export function isOlder(version: string | undefined, than: string | undefined): boolean {
  return version !== undefined && than !== undefined && version.localeCompare(than, "en", { numeric: true }) < 0;
}
