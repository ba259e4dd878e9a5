import { readFileSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import { isCompiledProgram } from "../../workspace/by_products.ts";
import { findPane, listPanes } from "../../base/tmux.ts";
import { runSync } from "../../base/run_sync.ts";
import { belongsToProject, linkedTrees } from "../../git/worktrees.ts";
import { runGit } from "../../git/run_git.ts";
import { gitStatus } from "../../git/status.ts";
import { localShellEnv } from "../../shell/local_env.ts";
import { statOf } from "../../base/disk.ts";
import { localDisk } from "../../base/local_disk.ts";
import { memo, once } from "../../base/memo.ts";
import { type Env, homeDir, projectConfigFile, stateDir, userConfigFile } from "../../base/paths.ts";
import { gitTopLevel, realPath, repoAround } from "../../base/project_root.ts";
import { tempDirs } from "../../base/temp_dirs.ts";
import { isWithin } from "../../base/within.ts";
import type { GuardEnv, GuardEnvOptions, Zone } from "./guard_env.ts";

/** All of one judgement's git calls together. Past it, git "cannot tell" and the guard is careful. */
const GIT_BUDGET_MS = 8000;
/** Past this many paths, one look at the whole repo is quicker than a run of git for each. */
const MAX_ASKED_BY_NAME = 12;
const MAX_COMPARED_BYTES = 1024 * 1024;
const LISTING_MS = 2000;
const HARMLESS_DEVICE =
  /^(?:[a-z]:)?[\\/](?:dev[\\/](?:null|zero|full|u?random|tty|std(?:in|out|err)|(?:fd|pts|tcp|udp)[\\/].*)|proc[\\/]self[\\/]fd[\\/]\d+)$/i;

export function localGuardEnv(options: GuardEnvOptions & { env: Env; scratch?: readonly string[] }): GuardEnv {
  const { root, env, hosts, session } = options;
  const home = once(() => realPath(homeDir(env)));
  const ours = once(() => [stateDir(env), dirname(userConfigFile(env)), projectConfigFile(root)].map(realPath));
  const temps = once(() => tempDirs(env));
  const opened = once(() => {
    const configured = options.writeRoots.map((dir) => resolve(root, dir.replace(/^~(?=$|[\\/])/, () => home())));
    return [...configured, ...options.addedDirs ?? []].map(realPath);
  });
  const started = performance.now();
  const hasTime = (): boolean => performance.now() - started < GIT_BUDGET_MS;

  function zone(path: string): Zone {
    const under = (dirs: readonly string[]): boolean => dirs.some((dir) => isWithin(path, dir));
    if (HARMLESS_DEVICE.test(path)) return "scratch";
    if (under(ours()) || (path === process.execPath && /handback/i.test(path))) return "ours";
    if (isWithin(path, root)) return "project";
    const top = gitTopLevel(path);
    if (top && belongsToProject(top, root)) return "project";
    if (under((options.scratch ?? []).map(realPath))) return "scratch";
    // A home folder that lies in a temp folder, as in a container, is still home.
    if (temps().some((dir) => isWithin(path, dir) && !(isWithin(path, home()) && isWithin(home(), dir)))) {
      return "scratch";
    }
    return under(opened()) ? "opened" : "outside";
  }

  const zoneOf = memo(zone);
  const git = memo((key: string) => {
    const [top, ...args] = JSON.parse(key) as [string, ...string[]];
    return hasTime() ? runGit(top, args, env)?.toString().split("\n").filter(Boolean) : undefined;
  });
  const askedByName = new Set<string>();
  const status = memo((key: string) => {
    const [top, ...pathspecs] = JSON.parse(key) as [string, ...string[]];
    return hasTime()
      ? gitStatus(top, env, ["--untracked-files=all", "--ignored=matching", "--", ...pathspecs])?.entries
      : undefined;
  });

  return {
    ...localShellEnv(env),
    root,
    hosts,
    linkedTrees: memo(linkedTrees),
    isCopy(one, other) {
      const [a, b] = [statOf(one), statOf(other)];
      return a?.isFile() === true && b?.isFile() === true && a.size === b.size && a.size <= MAX_COMPARED_BYTES &&
        readFileSync(one).equals(readFileSync(other));
    },
    archiveNames: (path, lister) =>
      runSync(lister, [lister === "tar" ? "-tf" : "-Z1", path], {
        env: { PATH: env.PATH, SystemRoot: env.SystemRoot, LC_ALL: "C.UTF-8" },
        timeoutMs: LISTING_MS,
        maxBuffer: 16 * MAX_COMPARED_BYTES,
      }).output?.toString().split(/\r?\n/),
    real: memo((path: string) => HARMLESS_DEVICE.test(path) ? path : realPath(path)),
    kind: localDisk.kind,
    repoAround,
    isCompiledProgram: (path) => isCompiledProgram(path, statOf(path)),
    zone(path) {
      const known = zoneOf(path);
      if (known !== "outside") return known;
      return session?.("openFolders")?.().some((dir) => isWithin(path, realPath(dir))) ? "opened" : known;
    },
    holdsSomethingVital: (dir) => [root, home(), ...ours(), ...temps()].some((vital) => isWithin(vital, dir)),
    status(top, cwd, pathspecs) {
      // Git runs at the top level, so a pathspec is moved there.
      const moved = pathspecs.map((spec) =>
        spec.startsWith(":") ? spec : relative(top, resolve(cwd, spec)).replaceAll("\\", "/") || "."
      );
      const only = moved.length === 1 ? /^:\(literal\)(?!\.$)(.+)/s.exec(moved[0]!)?.[1] : undefined;
      if (only === undefined || askedByName.add(only).size <= MAX_ASKED_BY_NAME) {
        return status(JSON.stringify([top, ...moved]));
      }
      return status(JSON.stringify([top]))?.filter(({ path }) =>
        path === only || path.startsWith(`${only}/`) || (path.endsWith("/") && only.startsWith(path))
      );
    },
    git: (top, ...args) => git(JSON.stringify([top, ...args])),
    isOwnWork: (path, base) => session?.("isOwnWork")?.(path, base) ?? false,
    hasSeen: (path) => session?.("hasSeen")?.(path) ?? false,
    hasMade: (mark) => session?.("hasMade")?.(mark) ?? false,
    tmuxPanes: (server) => listPanes(server, env),
    tmuxPane: (server, target) => findPane(server, target, env),
    agentPanes: () => session?.("agentPanes")?.() ?? [],
    peersIn: (top) => session?.("peersIn")?.(top) ?? [],
  };
}
