import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Config } from "../../config/config.ts";
import type { Evidence } from "../../workspace/evidence.ts";
import { lookAround, lookAtEdits } from "../../workspace/look.ts";
import { hasUnpushedCommits, readObjects } from "../../git/history.ts";
import { gitDir } from "../../git/run_git.ts";
import type { Draft, Surroundings } from "../../hook/part.ts";
import type { ShellEnv } from "../../shell/model.ts";
import { localShellEnv } from "../../shell/local_env.ts";
import { callsSince } from "../../store/calls.ts";
import { globMatcher } from "../../base/globs.ts";
import { tailOf } from "../../base/json_lines.ts";
import { memo } from "../../base/memo.ts";
import type { Env } from "../../base/paths.ts";
import { gitTopLevel, realPath } from "../../base/project_root.ts";
import { displayPath, isWithin } from "../../base/within.ts";
import type { TestsFacts } from "./gate.ts";
import { packageOf, testCommandFor } from "./project/test_command.ts";
import { concernsTests, weakenings } from "./weakened.ts";
import type { Eyes } from "./witness.ts";

const OUTPUT_TAIL_BYTES = 64 * 1024;
const MAX_TEST_FILES = 100;

/** All the I/O of the tests part. */
export interface Observer extends Eyes, TestsFacts {
  weakenings(evidence: Evidence, paths: string[]): string[];
}

export async function observe(around: Surroundings, root: string, { tests }: Config): Promise<Observer> {
  const { adapter, env } = around;
  const shellEnv = localShellEnv(env);
  const treeOf = (path: string): string => gitTopLevel(path) ?? root;
  const isLinkedWorktree = memo((tree: string) => existsSync(join(gitDir(tree) ?? tree, "commondir")));
  const isIgnored = await globMatcher(tests.ignore);
  let seen: ReturnType<Eyes["look"]> | undefined;

  return {
    look: (draft) => seen ??= look(around, draft),
    resultOf: ({ transcript, callId }) => transcript ? adapter.resultOf?.(transcript, callId) : undefined,
    outputIn: (file) => tailOf(file, OUTPUT_TAIL_BYTES),
    packageOf(dir) {
      const real = realPath(dir);
      const tree = treeOf(real);
      return isWithin(real, tree) ? packageOf(tree, displayPath(join(real, "x"), tree), shellEnv) : real;
    },
    isLinkedWorktree,
    ignores: memo((path: string) => isIgnored(displayPath(path, isWithin(path, root) ? root : treeOf(path)))),
    testCommand(paths) {
      if (!paths[0]) return undefined;
      const own = treeOf(paths[0]);
      const commandIn = (tree: string): string | undefined => {
        const inside = paths.filter((path) => isWithin(path, tree)).map((path) => displayPath(path, tree));
        const command = testCommandFor(tree, inside, shellEnv, tests.commands);
        return command && tree !== root ? `cd ${JSON.stringify(tree.replaceAll("\\", "/"))} && ${command}` : command;
      };
      return commandIn(own) ?? (own === root || isLinkedWorktree(own) ? undefined : commandIn(root));
    },
    unpushed: (trees) => trees.every((tree) => gitDir(tree) && hasUnpushedCommits(tree, env)),
    weakenings: (evidence, paths) => findWeakenings(evidence, paths, root, shellEnv, env),
  };
}

function look({ store, key, env }: Surroundings, { event, session, evidence, now }: Draft): ReturnType<Eyes["look"]> {
  const { lookedAt } = evidence();
  const isPrompt = event.kind === "prompt";
  const since = Math.min(lookedAt ?? session.startedAt, now);
  const calls = callsSince(store, since).map((call) =>
    call.session === key ? { ...call, endedAt: call.endedAt ?? now } : call
  );
  const own = calls.filter((call) => call.session === key && call.endedAt! > since);
  const edits = isPrompt ? undefined : lookAtEdits(session.root, evidence(), own, env);
  const start = own.length === 0 && !lookedAt ? Infinity : since;
  return { look: edits ?? lookAround(session.root, evidence(), own, start, env), calls };
}

function findWeakenings({ files }: Evidence, paths: string[], root: string, shellEnv: ShellEnv, env: Env): string[] {
  const tests = paths.filter((path) => concernsTests(displayPath(path, files[path]!.tree))).slice(0, MAX_TEST_FILES);
  const objectsOf = memo((tree: string) => {
    const ids = tests.flatMap((path) =>
      files[path]!.tree === tree ? [files[path]!.handedBack, files[path]!.origin] : []
    );
    return readObjects(tree, ids.filter((id) => /^[0-9a-f]+$/.test(id)), env);
  });
  return tests.flatMap((path) => {
    const { tree, handedBack, origin, authored } = files[path]!;
    // A test file that was only moved is not deleted.
    if (authored === "" && paths.some((other) => files[other]!.authored === handedBack)) return [];
    // Git has only what was committed. For an uncommitted version, the one that the session found stands in.
    const before = handedBack === "" ? undefined : objectsOf(tree).get(handedBack) ?? objectsOf(tree).get(origin);
    const after = shellEnv.read(path);
    if ((handedBack !== "" && before === undefined) || (authored !== "" && after === undefined)) return [];
    const name = displayPath(path, root);
    return weakenings(name, before, after).map((what) => `${name} ${what}`);
  });
}
