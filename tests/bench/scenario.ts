// What a file in scenarios/ provides.
import type { Sandbox } from "../support/sandbox.ts";

export interface Launch {
  argv: string[];
  input: string;
  cwd: string;
  env: Record<string, string>;
  /** Untimed, just before this launch. */
  before?(): void;
}

export interface Outcome {
  ms: number;
  status: number;
  stdout: string;
  stderr: string;
}

export interface Contender {
  name: string;
  /** Does the untimed set-up of one sample and returns what to time. The times of several launches add up. */
  prepare(): Launch | Launch[];
  /** Throws unless the launch did its work. */
  verify?(outcome: Outcome): void;
}

/** One whose time is not that of a launch. */
export interface SelfTimed {
  name: string;
  /** In milliseconds. */
  sample(): Promise<number>;
}

export interface Figures {
  p50: number;
  p95: number;
  /** Undefined without GNU time. */
  megabytes?: number;
}

export interface Target {
  name: string;
  /** NaN or undefined when a figure that it needs was not measured. */
  measure(of: (contender: string) => Figures): number;
  /** With neither bound, the figure is only shown. */
  atMost?: number;
  atLeast?: number;
  unit: "×" | " MB" | " KB" | " ms" | "%";
}

export interface Scenario {
  name: string;
  title: string;
  /** Fewer than the usual, for a scenario whose every sample is many launches. */
  runs?: number;
  /** Why it cannot run here, if so. */
  skipped?(): string | undefined;
  /** The sandbox is the scenario's own. The empty program joins every scenario. */
  contenders(sandbox: Sandbox, peersDir: string | undefined): (Contender | SelfTimed)[];
  targets: Target[];
}

export const EMPTY = "empty program";

export function timeAtMost(factor: number, ours: string, other: string): Target {
  return { name: `${ours} / ${other}`, measure: (of) => of(ours).p50 / of(other).p50, atMost: factor, unit: "×" };
}

export function fasterBy(factor: number, ours: string, other: string): Target {
  const name = `${ours} faster than ${other}`;
  return { name, measure: (of) => of(other).p50 / of(ours).p50, atLeast: factor, unit: "×" };
}
