// The test state of a checkout's files, from the runs that any session made on just that content.
import { join } from "node:path";
import { oneLine } from "../../base/printable.ts";
import { displayPath, isWithin } from "../../base/within.ts";
import { someOf } from "../../base/wording.ts";
import { assess } from "../../features/proof/assess.ts";
import { describeRun, noteOn } from "../../features/proof/messages.ts";
import { type Content, NOT_SEEN } from "../../model/content.ts";
import type { TestState } from "../../model/proof.ts";
import type { Run } from "../../model/run.ts";
import type { OwnFile } from "../../model/workspace.ts";
import { type RunOnFiles, runsOnFiles } from "../../store/runs.ts";
import type { Context } from "../app.ts";
import type { Checkout } from "./checkout.ts";

const MAX_RUNS = 100;

export interface CheckoutTests {
  tests: TestState;
  note?: string;
  /** The run that decides the state. */
  run?: Run;
  /** Those on just these files, oldest first. */
  runs: RunOnFiles[];
}

/** With no run, the files need none only if they are still those of every commit in `bases`. */
export function checkoutTests({ store }: Context, checkout: Checkout, bases: (string | undefined)[]): CheckoutTests {
  const { root, project, sessions, differences, contentOf } = checkout;
  const changed = new Map<string, Content>(
    bases.flatMap((head) => [...differences({ tree: root, head, files: [] }) ?? [[".", NOT_SEEN] as const]]),
  );
  const compared = runsOnFiles(store, sessions.map(({ key }) => key), MAX_RUNS).flatMap((one) => {
    const stale = differences(one.files);
    return stale ? [{ ...one, stale: [...stale.keys()] }] : [];
  });
  const runs = compared.filter(({ stale }) => stale.length === 0);
  if (!runs.some(({ run }) => run.outcome === "passed" || run.outcome === "failed")) {
    const hasTests = compared.some(({ run }) => run.outcome === "passed" || run.outcome === "failed") ||
      project.testCommand([...changed.keys()].map((name) => join(root, name))) !== undefined;
    if (changed.size === 0 || !hasTests) return { tests: "not-needed", runs };
    const last = runs.at(-1) ?? compared.at(-1);
    const note = !last
      ? `No test has run on ${namesOf([...changed.keys()])}.`
      : last.stale.length > 0
      ? `${namesOf(last.stale)} changed since ${describeRun(last.run)}.`
      : `${describeRun(last.run)}, so nothing proves ${namesOf([...changed.keys()])}.`;
    return { tests: "unverified", note, runs };
  }

  // A suite that failed earlier in the same session is not mended by another suite's pass.
  const related = compared.filter(({ session }) => runs.some((one) => one.session === session));
  const files = new Map<string, OwnFile>();
  for (const name of [...changed.keys(), ...related.flatMap(({ stale }) => stale.slice(0, 1))]) {
    const current = contentOf(name);
    const origin = changed.get(name) ?? NOT_SEEN;
    files.set(join(root, name), {
      tree: root,
      origin,
      authored: changed.has(name) ? current : origin,
      current,
      stamp: "",
    });
  }
  const here = related.map(({ run, files: { tree }, stale }): Run => ({
    ...run,
    missed: stale.slice(0, 1).map((name) => join(root, name)),
    packages: run.packages.map((dir) => isWithin(dir, tree) ? join(root, displayPath(dir, tree)) : dir),
  }));
  const assessment = assess({ files, changes: [], runs: here }, project);
  const note = noteOn(assessment, { root, turn: 0, openRuns: [] });
  return { tests: assessment.state, note, run: assessment.run, runs };
}

function namesOf(names: string[]): string {
  return someOf(names.toSorted().map((name) => oneLine(name, 80)), 5);
}
