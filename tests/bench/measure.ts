import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { compileToBytecode, compileWithBun } from "../../scripts/bun.ts";
import { findProgram, isWindows } from "../support/sandbox.ts";
import type { Contender, Figures, Launch, Outcome, SelfTimed } from "./scenario.ts";

const WARM_UPS = 3;
const MEMORY_RUNS = 3;

export const gnuTime = ["gtime", "time"].map(findProgram)
  .find((path) => path && /GNU/.test(spawnSync(path, ["--version"], { encoding: "utf8" }).stdout));

export interface Spawner extends Disposable {
  run(launch: Launch): Promise<Outcome>;
  dir: string;
}

/** Compiles tests/bench/NAME.ts into `dir`, by default as a release is compiled. */
export function compileInto(
  dir: string,
  name: string,
  compile = (entry, file) => compileWithBun(entry, file, {}),
): string {
  const program = join(dir, isWindows ? `${name}.exe` : name);
  compile(`tests/bench/${name}.ts`, program);
  return program;
}

export function startSpawner(dir: string): Spawner {
  const child = spawn(compileInto(dir, "spawner", compileToBytecode), [], { stdio: ["pipe", "pipe", "inherit"] });
  const replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const inputFile = join(dir, "input");
  return {
    dir,
    async run({ input, ...launch }) {
      writeFileSync(inputFile, input);
      child.stdin.write(`${JSON.stringify({ ...launch, inputFile })}\n`);
      const { value, done } = await replies.next();
      assert.ok(!done, `Could not start ${launch.argv[0]}`);
      return JSON.parse(value);
    },
    [Symbol.dispose]: () => void child.stdin.end(),
  };
}

/** Every round samples each contender once, so that a change in the machine's load hits them all. */
export async function measure(
  spawner: Spawner,
  contenders: (Contender | SelfTimed)[],
  runs: number,
): Promise<Map<string, Figures>> {
  const times = new Map(contenders.map((contender) => [contender, []]));
  for (let round = 0; round < WARM_UPS + runs; round++) {
    const first = round % contenders.length;
    const order = [...contenders.slice(first), ...contenders.slice(0, first)];
    for (const contender of round % 2 ? order.toReversed() : order) {
      const ms = "sample" in contender ? await contender.sample() : await timeLaunches(spawner, contender);
      if (round >= WARM_UPS) times.get(contender).push(ms);
    }
  }
  const figures = new Map();
  for (const [contender, samples] of times) {
    const megabytes = gnuTime && "prepare" in contender ? await peakMegabytes(spawner, contender) : undefined;
    figures.set(contender.name, { p50: percentile(samples, 0.5), p95: percentile(samples, 0.95), megabytes });
  }
  return figures;
}

async function timeLaunches(spawner: Spawner, contender: Contender): Promise<number> {
  let ms = 0;
  for (const launch of [contender.prepare()].flat()) ms += await runVerified(spawner, contender, launch);
  return ms;
}

async function runVerified(spawner: Spawner, contender: Contender, launch: Launch): Promise<number> {
  launch.before?.();
  const outcome = await spawner.run(launch);
  assert.equal(outcome.status, 0, `${contender.name} failed: ${outcome.stderr}`);
  contender.verify?.(outcome);
  return outcome.ms;
}

async function peakMegabytes(spawner: Spawner, contender: Contender): Promise<number> {
  const report = join(spawner.dir, "peak-kibibytes");
  let peak = 0;
  for (let run = 0; run < MEMORY_RUNS; run++) {
    for (const launch of [contender.prepare()].flat()) {
      await runVerified(spawner, contender, { ...launch, argv: [gnuTime, "-f", "%M", "-o", report, ...launch.argv] });
      peak = Math.max(peak, Number(readFileSync(report, "utf8")));
    }
  }
  return peak * 1024 / 1e6;
}

function percentile(samples: number[], share: number): number {
  return samples.toSorted((a, b) => a - b)[Math.ceil(samples.length * share) - 1];
}
