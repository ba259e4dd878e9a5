import { basename, dirname, extname, join, parse, relative, resolve } from "node:path";
import { tableIn } from "../../../shell/manifests.ts";
import type { ShellEnv } from "../../../shell/model.ts";
import { parseCommand } from "../../../shell/parse.ts";
import { quoteWord } from "../../../shell/quote.ts";
import { memo, once } from "../../../base/memo.ts";
import { isTestName } from "../runs/names.ts";
import { recogniseTestRun } from "../runs/recognise.ts";
import {
  commandWithoutManifest,
  type Ecosystem,
  ECOSYSTEMS,
  type Folder,
  isManifest,
  TASK_RUNNERS,
} from "./ecosystems.ts";
import { filesUnder, isSource, isTestFile } from "./test_files.ts";

const MAX_PATHS = 200;
const MAX_PACKAGES = 4;
const MAX_READS = 300;
/** These need a running system, and the usual command leaves them out. */
const END_TO_END = /(?:^|\/)e2e(?:[_-]tests?)?\//;
const TEST_DATA = /(?:^|\/)(?:tests?|__tests__|testdata|fixtures|__snapshots__)\//;
/** Programs that the product does not import, and the settings of other tools. A test may still be named for one. */
const STANDS_APART =
  /^\.|^(?:scripts?|tools|examples?|docs?|bench(?:marks?|es)?)\/|(?:^|\/)(?!vite|jest|playwright)[\w.-]+\.config\.[cm]?[jt]s$/;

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

/** As far as the path alone tells, for a project whose files cannot be seen. */
export function isLikelyCovered(path: string): boolean {
  return isSource(path) && !STANDS_APART.test(path) && !END_TO_END.test(path) && !/\.(?:sh|ps1|erb)$/.test(path);
}

/** Whether a suite exists for the language and the package of each path that it is asked about. */
export function coverageIn(root: string, outer: ShellEnv, extraCommands: readonly string[]): (path: string) => boolean {
  const shellEnv: ShellEnv = { ...outer, list: memo(outer.list), read: memo(outer.read) };
  const folderAt = memo((dir: string): Folder => folderOf(root, dir, shellEnv, (line) => line));
  const commandOf = memo((ecosystem: Ecosystem) => memo((dir: string) => ecosystem.command(folderAt(dir))));
  return (path) => {
    const name = basename(path);
    const top = folderAt(root);
    // Prose needs a run only where the config asks for one.
    if (/\.(?:mdx?|rst|adoc)$/.test(name)) return true;
    if (END_TO_END.test(path)) return false;
    if (!path.startsWith(".") && (isTestFile(path) || TEST_DATA.test(path))) return shellEnv.exists(join(root, path));
    const ecosystems = ECOSYSTEMS.filter(({ sources, manifest }) => sources.test(name) || manifest.test(name));
    if (!isManifest(name) && !isSource(name)) return false;
    if (STANDS_APART.test(path)) return top.testFiles(/./).some((test) => basename(test).includes(parse(name).name));
    if (extraCommands.length > 0) return true;
    const packages = foldersAbove(root, path)
      .flatMap((dir) => ecosystems.filter(({ manifest }) => folderAt(dir).find(manifest)).map((one) => ({ dir, one })));
    // The tests of a module may lie in another of its build. A JavaScript package keeps its own.
    const own = packages.filter(({ dir }) => dir === packages[0]!.dir || !packages[0]!.one.sources.test(".js"));
    if (own.length > 0) return own.some(({ dir, one }) => commandOf(one)(dir));
    const language = /\.(?:sh|bats)$/.test(name)
      ? /\.(?:sh|bats)$/
      : ecosystems.find(({ sources }) => !sources.test(".any"))?.sources;
    return top.testFiles(language ?? new RegExp(`\\${extname(name)}$`)).length > 0 ||
      (!shellEnv.list(root).some(isManifest) &&
        TASK_RUNNERS.some((one) => top.find(one.manifest) && commandOf(one)(root)));
  };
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
