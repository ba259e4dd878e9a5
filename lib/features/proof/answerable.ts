// What the agent can be held to. The test state asks what is proven; this asks what it plainly skipped or was shown.
import { memo, once } from "../../base/memo.ts";
import { type Content, hasBytes, sameContent } from "../../model/content.ts";
import type { OpenRun, Run } from "../../model/run.ts";
import { assessBy, type Assessment, type Standard, type TestRecord } from "./assess.ts";
import { behaviourOf } from "./behaviour.ts";
import { needsRun } from "./needs_run.ts";

/** Of the files that changed last. The rest are not held against the agent. */
const MAX_COMPARED = 100;
const MAX_CHARACTERS = 512 * 1024;

export interface Answerable extends Assessment {
  /** Since the last stop that stood, the agent changed what code that a suite covers does. */
  runDue: boolean;
}

/** `ended` are background runs that are over, and whose result may have reached the agent alone. */
export function answerable(record: TestRecord, changed: string[], ended: OpenRun[] = []): Answerable {
  const { session: { turn, proof }, evidence, project } = record;
  if (proof.tests === "passed" || proof.tests === "not-needed") {
    return { state: proof.tests, needing: [], stale: [], run: evidence.runs.findLast(isPass), runDue: false };
  }
  const standard = byBehaviour(record);
  const runs = [...evidence.runs, ...ended.map(asShown)].sort((a, b) => a.scan - b.scan).map(asAgentSawIt);
  // A failure that names no test, before a pass, was a slip of the command, such as the wrong folder.
  const meant = runs.filter((run, index) =>
    run.outcome !== "failed" || run.counts?.failed || run.failing?.length ||
    !runs.slice(index + 1).some((later) =>
      isPass(later) && later.scan >= run.scan && run.suites?.join() === later.suites?.join()
    )
  );
  const tests = assessBy(standard, { ...evidence, runs: meant }, project);
  const runDue = tests.needing.some((path) => {
    const before = changed.includes(path) &&
      evidence.changes.find((one) => one.path === path && one.scan > turn.judgedScan)?.before;
    return before && !standard.same(path, before, evidence.files.get(path)!.current);
  });
  return { ...tests, runDue };
}

function isPass({ outcome }: Run): boolean {
  return outcome === "passed";
}

/** A run that was cut or unreadable is still the run that the agent chose. */
function asAgentSawIt(run: Run): Run {
  // A package that holds only tests is there for the others.
  const packages = run.packages.some((dir) => /(?:[\\/._-]tests?|Tests)$/.test(dir)) ? [] : run.packages;
  return {
    ...run,
    packages,
    outcome: run.shownToAgent ? "passed" : run.outcome,
    partial: run.partial && !run.scope?.whole,
  };
}

function asShown({ command, turn, startedAt, partial, scope, suites, scan }: OpenRun): Run {
  return {
    command,
    turn,
    at: startedAt,
    partial,
    scope,
    suites,
    scan,
    outcome: "unknown",
    shownToAgent: true,
    packages: [],
    missed: [],
  };
}

function byBehaviour({ evidence: { files, changes }, project }: TestRecord): Standard {
  const latest = new Set([...changes.map(({ path }) => path).reverse(), ...files.keys()]);
  const compared = new Set(
    latest.values().filter((path) =>
      files.has(path) && needsRun(path, files.get(path)!, project.ignores) && project.hasSuiteFor(path)
    ).take(MAX_COMPARED),
  );
  const textOf = once(() =>
    project.texts([...compared].map((path) => {
      const { tree, origin, current } = files.get(path)!;
      return { path, tree, before: origin, after: current };
    }))
  );
  const known = memo((_path: string) => new Map<string, string | undefined>());
  const behaviour = (path: string, content: Content): string | undefined => {
    const id = hasBytes(content) ? content.id : content.kind;
    if (!known(path).has(id)) {
      const text = textOf()({ path, tree: files.get(path)!.tree }, content);
      known(path).set(id, text === undefined || text.length > MAX_CHARACTERS ? undefined : behaviourOf(path, text));
    }
    return known(path).get(id);
  };
  return {
    excusing: true,
    counts: (path) => compared.has(path),
    same(path, a, b) {
      if (sameContent(a, b)) return true;
      if (a.kind === "absent" || b.kind === "absent") return false;
      const [one, other] = [behaviour(path, a), behaviour(path, b)];
      return one === undefined || other === undefined || one === other;
    },
  };
}
