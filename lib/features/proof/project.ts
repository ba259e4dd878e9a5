// All that the tests gate reads of the project's files.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { globMatcher } from "../../base/globs.ts";
import { memo } from "../../base/memo.ts";
import { type Env, stateDir } from "../../base/paths.ts";
import { gitTopLevel, realPath } from "../../base/project_root.ts";
import { displayPath, isWithin } from "../../base/within.ts";
import type { Config } from "../../config/config.ts";
import { hasUnpushedCommits, lacksObject } from "../../git/history.ts";
import { gitDir } from "../../git/run_git.ts";
import { type Content, hasBytes } from "../../model/content.ts";
import { localShellEnv } from "../../shell/local_env.ts";
import type { NetChange } from "../../workspace/changes.ts";
import { savedBytes } from "../../workspace/saved_bytes.ts";
import { coverageIn, packageOf, testCommandFor } from "./project/test_command.ts";

/** Empty for a file that is not there, and undefined where the text cannot be had. */
export type TextOf = (file: Pick<NetChange, "path" | "tree">, content: Content) => string | undefined;

export interface Project {
  root: string;
  /** Whether a change to the file needs no run. */
  ignores(path: string): boolean;
  /** The command that tests these files. Undefined when the project has no tests. */
  testCommand(paths: string[]): string | undefined;
  /** Whether a suite exists for the file's language and package. */
  hasSuiteFor(path: string): boolean;
  /** Reads what files held. `changes` are those that it will be asked about, so that they are fetched at once. */
  texts(changes: readonly NetChange[]): TextOf;
  isCommitted(path: string): boolean;
  isLinkedWorktree(tree: string): boolean;
  /** The folder of the manifest at or above `dir`. */
  packageOf(dir: string): string;
  /** Whether every one of these trees has commits that no remote has. */
  unpushed(trees: string[]): boolean;
  /** Whether git says, in every one of these trees, that it has no such commit. */
  lacksCommit(trees: string[], id: string): boolean;
}

export async function readProject(root: string, config: Config["tests"], env: Env): Promise<Project> {
  const shellEnv = localShellEnv(env);
  const treeOf = (path: string): string => gitTopLevel(path) ?? root;
  const isLinkedWorktree = memo((tree: string) => existsSync(join(gitDir(tree) ?? tree, "commondir")));
  const isIgnored = await globMatcher(config.ignore);
  const commandFor = memo((key: string): string | undefined => {
    const paths: string[] = JSON.parse(key);
    const own = paths[0] ? treeOf(paths[0]) : root;
    const commandIn = (tree: string): string | undefined => {
      const inside = paths.filter((path) => isWithin(path, tree)).map((path) => displayPath(path, tree));
      const command = testCommandFor(tree, inside, shellEnv, config.commands);
      return command && tree !== root ? `cd ${JSON.stringify(tree.replaceAll("\\", "/"))} && ${command}` : command;
    };
    return commandIn(own) ?? (own === root || isLinkedWorktree(own) ? undefined : commandIn(root));
  });
  const coverage = memo((tree: string) => coverageIn(tree, shellEnv, config.commands));
  return {
    root,
    hasSuiteFor: memo((path: string) => {
      const tree = treeOf(path);
      const trees = tree === root || isLinkedWorktree(tree) ? [tree] : [tree, root];
      return trees.some((one) => isWithin(path, one) && coverage(one)(displayPath(path, one)));
    }),
    texts(changes) {
      const onDisk = new Map(changes.flatMap(({ path, after }) => hasBytes(after) ? [[after.id, path]] : []));
      const bytesOf = savedBytes(stateDir(env), changes, env, onDisk);
      return (file, content) => {
        const bytes = bytesOf(file, content);
        return Buffer.isBuffer(bytes) ? bytes.toString() : undefined;
      };
    },
    isCommitted: (path) =>
      isWithin(path, root) && gitDir(root) !== undefined && !lacksObject(root, `HEAD:${displayPath(path, root)}`, env),
    isLinkedWorktree,
    ignores: memo((path: string) => isIgnored(displayPath(path, isWithin(path, root) ? root : treeOf(path)))),
    testCommand: (paths) => commandFor(JSON.stringify(paths.slice(0, 200))),
    packageOf(dir) {
      const real = realPath(dir);
      const tree = treeOf(real);
      return isWithin(real, tree) ? packageOf(tree, displayPath(join(real, "x"), tree), shellEnv) : real;
    },
    lacksCommit: (trees, id) => trees.every((tree) => gitDir(tree) && lacksObject(tree, id, env)),
    unpushed: (trees) => trees.every((tree) => gitDir(tree) && hasUnpushedCommits(tree, env)),
  };
}
