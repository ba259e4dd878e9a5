import { localDisk } from "../base/local_disk.ts";
import { type Env, stateDir } from "../base/paths.ts";
import { projectRoot, realPath } from "../base/project_root.ts";
import { tempDirs } from "../base/temp_dirs.ts";
import { versionsOf } from "../workspace/versions.ts";
import type { FileView } from "./file_view.ts";

/** This machine's files as they are now. `hostDirs` are where the host has its agent keep plans and notes. */
export function localFiles(env: Env, hostDirs: () => string[] = () => []): FileView {
  return {
    ...localDisk,
    projectRoot,
    scratchDirs: () => [...tempDirs(env), ...hostDirs().map(realPath)],
    async config(root, pinned) {
      const [{ loadConfig }, { readLocks }] = await Promise.all([
        import("../config/load.ts"),
        import("../store/locks.ts"),
      ]);
      const loaded = await loadConfig(root, env, pinned, true);
      const configured = loaded.config.guard.locks.map((glob) => [glob, 0] as const);
      const locks = { ...readLocks(stateDir(env), root), ...Object.fromEntries(configured) };
      return Object.keys(locks).length > 0 ? { ...loaded, locks } : loaded;
    },
    versions: (footprint, copies) => versionsOf(footprint, copies ? stateDir(env) : undefined),
    secrets: async (sources) => (await import("../workspace/secret_finder.ts")).secretFinder(sources, env),
    shellEnv: async () => (await import("../shell/local_env.ts")).localShellEnv(env),
    guardEnv: async (options) =>
      (await import("../features/guard/local_env.ts")).localGuardEnv({ ...options, env, scratch: hostDirs() }),
    async ownership(store, session, now) {
      const [{ ownWork }, { peersIn }, { isLive }] = await Promise.all([
        import("../workspace/own_work.ts"),
        import("../workspace/peers.ts"),
        import("../turn/liveness.ts"),
      ]);
      return { isOwnWork: ownWork(store, session), peersIn: peersIn(store, session, (one) => isLive(one, now), now) };
    },
    project: async (root, config) => (await import("../features/proof/project.ts")).readProject(root, config, env),
    scan: async (store, session, options) =>
      (await import("../workspace/take_scan.ts")).takeScan(store, session, { ...options, env }),
  };
}
