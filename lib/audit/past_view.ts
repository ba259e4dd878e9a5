// The view of files and git that the engine gets for a past session. Nothing here looks at today's disk.
import { resolve } from "node:path";
import { globMatcher } from "../base/globs.ts";
import { displayPath, isWithin } from "../base/within.ts";
import type { LoadedConfig } from "../config/config.ts";
import type { FileView } from "../engine/file_view.ts";
import type { GuardEnv } from "../features/guard/guard_env.ts";
import type { Project } from "../features/proof/project.ts";
import { isLikelyCovered } from "../features/proof/project/test_command.ts";
import type { SecretFinder } from "../model/secrets.ts";
import type { ShellEnv } from "../shell/model.ts";
import { addChange } from "../store/files.ts";
import { replaceUncommittedEdits } from "../store/uncommitted_edits.ts";
import type { ToldFiles } from "./told_files.ts";

export function pastShellEnv(root: string): ShellEnv {
  const home = /^(?:\/(?:Users|home)\/[^/]+|\/root|[A-Z]:\\Users\\[^\\]+)/.exec(root)?.[0] ?? "/home/user";
  return {
    home,
    variable: (name) => name === "HOME" ? home : undefined,
    exists: () => false,
    read: () => undefined,
    list: () => [],
    gitTopLevel: (dir) => isWithin(dir, root) ? root : undefined,
  };
}

export async function pastView(
  told: ToldFiles,
  loaded: LoadedConfig,
  guardEnv: GuardEnv,
  secrets: SecretFinder,
): Promise<FileView> {
  const { root } = told;
  const isIgnored = await globMatcher(loaded.config.tests.ignore);
  const project: Project = {
    root,
    ignores: (path) => isIgnored(displayPath(path, root)),
    testCommand: () => "the tests",
    hasSuiteFor: (path) => isLikelyCovered(displayPath(path, root)),
    texts: () => ({ path }, content) => told.textOf(path, content),
    packageOf: (dir) => isWithin(dir, root) ? root : dir,
    isCommitted: () => false,
    isLinkedWorktree: () => false,
    unpushed: () => false,
    lacksCommit: () => false,
  };
  return {
    real: (path) => resolve(path),
    kind: () => undefined,
    gitTopLevel: guardEnv.gitTopLevel,
    namesIn: () => [],
    glob: () => [],
    projectRoot: () => root,
    scratchDirs: () => [],
    versions: () => undefined,
    config: () => Promise.resolve(loaded),
    secrets: () => Promise.resolve(secrets),
    shellEnv: () => Promise.resolve(guardEnv),
    guardEnv: () => Promise.resolve(guardEnv),
    ownership: () => Promise.resolve({ isOwnWork: () => false, peersIn: () => [] }),
    project: () => Promise.resolve(project),
    scan: (store, _session, { clock }) =>
      Promise.resolve(({ key, turn, workspace, sequence }) => {
        const scans = workspace.scans + 1;
        for (const edit of told.edits.splice(0)) {
          addChange(store, key, { ...edit, tree: root, owner: "own", ground: "named", turn: turn.number, scan: scans });
        }
        if (told.mayHaveCommitted) replaceUncommittedEdits(store, key, []);
        const headMovedAtScan = told.mayHaveCommitted ? scans : workspace.headMovedAtScan;
        told.mayHaveCommitted = false;
        const seen = { scans, scannedAt: clock(), scannedThrough: sequence, attributedThrough: sequence };
        return { workspace: { ...workspace, ...seen, headMovedAtScan, noBaseline: undefined }, files: told.own };
      }),
  };
}
