import { cpus, loadavg, release, totalmem, type } from "node:os";
import { EMPTY, type Figures, type Target } from "./scenario.ts";

export function printHardware(): void {
  const memory = `${(totalmem() / 2 ** 30).toFixed(0)} GiB`;
  const system = `${type()} ${release()} ${process.arch}`;
  console.log(`${cpus()[0]?.model}, ${cpus().length} cores, ${memory}, ${system}, load ${loadavg()[0].toFixed(2)}`);
}

export function printFigures(figures: Map<string, Figures>): void {
  const width = Math.max(...[...figures.keys()].map((name) => name.length));
  const row = (name, cells) => console.log(`  ${name.padEnd(width)}${cells.map((cell) => cell.padStart(10)).join("")}`);
  row("", ["p50 ms", "p95 ms", "× empty", "peak MB"]);
  for (const [name, { p50, p95, megabytes }] of figures) {
    row(name, [
      p50.toFixed(2),
      p95.toFixed(2),
      (p50 / figures.get(EMPTY).p50).toFixed(2),
      megabytes?.toFixed(1) ?? "-",
    ]);
  }
}

export function printTarget(target: Target, figures: Map<string, Figures>): void {
  const { name, atMost, atLeast, unit } = target;
  const value = target.measure((contender) => figures.get(contender) ?? { p50: NaN, p95: NaN });
  if (Number.isNaN(Number(value))) return console.log(`  not measured: ${name}`);
  if ((atMost ?? atLeast) === undefined) return console.log(`  ${name}: ${value.toFixed(2)}${unit}`);
  const bound = `${atMost === undefined ? `at least ${atLeast}` : `at most ${atMost}`}${unit}`;
  const met = value <= (atMost ?? Infinity) && value >= (atLeast ?? 0);
  console.log(`  ${met ? "met:   " : "MISSED:"} ${name}: ${value.toFixed(2)}${unit} (${bound})`);
}
