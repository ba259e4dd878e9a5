import { dirname, join, relative, resolve } from "node:path";
import { tableIn } from "../../../shell/manifests.ts";
import type { ShellEnv } from "../../../shell/model.ts";
import { parseCommand } from "../../../shell/parse.ts";
import { quoteWord } from "../../../shell/quote.ts";
import { memo, once } from "../../../base/memo.ts";
import { isTestName } from "../runs/names.ts";
import { recogniseTestRun } from "../runs/recognise.ts";
import { commandWithoutManifest, ECOSYSTEMS, type Folder, TASK_RUNNERS } from "./ecosystems.ts";
import { filesUnder, isTestFile } from "./test_files.ts";

const MAX_PATHS = 200;
const MAX_PACKAGES = 4;
const MAX_READS = 300;

/**
 * The command, to be run in `root`, whose status 0 would prove the tests for these changes. Undefined when the project
 * has no tests.
 */
export function testCommandFor(
  root: string,
  changedPaths: readonly string[],
  outer: ShellEnv,
  extraCommands: readonly string[],
): string | undefined {
  const shellEnv: ShellEnv = { ...outer, list: memo(outer.list), read: memo(outer.read) };
  const proving = (command: string | false | undefined, dir: string): string | undefined => {
    const judge = (line: string): ReturnType<typeof recogniseTestRun> =>
      recogniseTestRun(parseCommand(line, "bash", shellEnv, dir), shellEnv, extraCommands);
    const run = command ? judge(command) : undefined;
    // A script that hides its runner's status is passed over for the runner itself.
    return run?.proves ? command as string : run && judge(run.rerun)?.proves ? run.rerun : undefined;
  };
  for (const command of extraCommands) {
    const line = proving(command, root);
    if (line) return line;
  }

  const paths = changedPaths.slice(0, MAX_PATHS);
  const folderAt = memo((dir: string): Folder => folderOf(root, dir, shellEnv, (line) => proving(line, dir)));
  const commandIn = memo((dir: string): string | undefined => {
    const folder = folderAt(dir);
    const present = [...dir === root ? TASK_RUNNERS : [], ...ECOSYSTEMS, ...dir === root ? [] : TASK_RUNNERS]
      .filter(({ manifest }) => folder.find(manifest));
    const touched = present.filter(({ sources }) => paths.some((path) => sources.test(path)));
    for (const ecosystem of [...touched, ...present]) {
      const line = proving(ecosystem.command(folder), dir);
      if (line) return line;
    }
    return undefined;
  });

  const nearest = paths.map((path) => foldersAbove(root, path).find(commandIn));
  let dirs = [...new Set(nearest.filter((dir) => dir !== undefined))];
  if (dirs.length !== 1 && commandIn(root)) dirs = [root];
  if (dirs.length === 0) {
    const manifests = filesUnder(root, shellEnv).files.filter((path) =>
      !/(?:^|\/)(?:fixtures|testdata|examples?)\//.test(path) && isManifest(path.slice(path.lastIndexOf("/") + 1))
    );
    dirs = [...new Set(manifests.map((path) => dirname(join(root, path))))].slice(0, 20).filter(commandIn);
  }
  if (dirs.length === 0) return proving(commandWithoutManifest(folderAt(root)), root);
  const lines = dirs.slice(0, MAX_PACKAGES).map((dir) =>
    dir === root
      ? commandIn(dir)!
      : `cd ${quoteWord(relative(root, dir).replaceAll("\\", "/").replace(/^-/, "./-"))} && ${commandIn(dir)}`
  );
  return lines.length === 1 ? lines[0] : lines.map((line) => `(${line})`).join(" && ");
}

/** The absolute folder of the manifest that is nearest above `path`. `root` when there is none. */
export function packageOf(root: string, path: string, shellEnv: ShellEnv): string {
  return foldersAbove(root, path).find((dir) => shellEnv.list(dir).some(isManifest)) ?? root;
}

function isManifest(name: string): boolean {
  return ECOSYSTEMS.some(({ manifest }) => manifest.test(name));
}

/** From the folder of `path` up to `root`. */
function foldersAbove(root: string, path: string): string[] {
  const parts = relative(root, resolve(root, path)).split(/[\\/]/).slice(0, -1);
  if (parts[0] === "..") return [root];
  return [...parts.map((_, index) => join(root, ...parts.slice(0, parts.length - index))), root];
}

function folderOf(
  root: string,
  dir: string,
  shellEnv: ShellEnv,
  proving: (line: string) => string | undefined,
): Folder {
  const search = once(() => filesUnder(dir, shellEnv));
  const read = (path: string): string => shellEnv.read(join(dir, path)) ?? "";
  const testFiles = (pattern: RegExp): string[] =>
    search().files.filter((path) => pattern.test(path) && isTestFile(path) && !path.endsWith("__init__.py"));
  return {
    isRoot: dir === root,
    read,
    testFiles,
    find: (pattern) => shellEnv.list(dir).find((name) => pattern.test(name)),
    has: (path) => shellEnv.exists(join(dir, path)),
    inherits: (name) => foldersAbove(root, join(dir, name)).some((above) => shellEnv.exists(join(above, name))),
    hasTests(pattern, inline) {
      if (testFiles(pattern).length > 0 || !search().complete) return true;
      const sources = inline ? search().files.filter((path) => pattern.test(path)) : [];
      return sources.length > MAX_READS || sources.some((path) => inline!.test(read(path)));
    },
    task(file, table, run) {
      const names = Object.keys(tableIn(read(file), table)).filter(isTestName);
      const preferred = ["test", "test:ci", "test:run", "test:unit"].filter((name) => names.includes(name));
      return [...preferred, ...names].map(run).find(proving);
    },
  };
}
