// Seeded property tests: real outputs, as terminals, task runners and hosts disguise and damage them.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { judge, linesOf, SAMPLES } from "../support/run_output.ts";

const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 16, numRuns: 1500 });
const piped = (command) => `${command} 2>&1 | tail -500`;
const sample = fc.constantFrom(...SAMPLES);
const eachLine = (change) => (output) => linesOf(output).map(change).join("\n");
const eachWord = (before, after) => eachLine((line) => line.replace(/(?<!\S)[^\s\x1b]+(?!\S)/g, `${before}$&${after}`));

/** What a terminal would not show. */
const INVISIBLE = {
  "colour": eachWord("\x1b[1;31m", "\x1b[0m"),
  "colour with colons": eachWord("\x1b[38:2::200:0:0m", "\x1b[m"),
  "the resets of tput": eachWord("\x1b[31m", "\x1b(B\x1b[m\x0f"),
  "links": eachWord("\x1b]8;;file:///project/a\x1b\\", "\x1b]8;;\x07"),
  "progress in the title": eachLine((line) => `\x1b]9;4;1;50\x07${line}`),
  "a saved cursor": eachLine((line) => `\x1b7\x1b[?25l${line}\x1b8`),
  "a long redraw": eachLine((line) => "\x1b[1A\x1b[2K".repeat(200) + line),
  "a spinner": eachLine((line) => `⠋ running\r\x1b[2K${line}`),
  "a return to the margin": eachLine((line) => `${line}\r\x1b[0m`),
  "Windows line ends": eachLine((line) => `${line}\r`),
};
const KNOWN_PREFIXES = ["", "api:test: ", "@acme/web:test:unit: ", "packages/a test: ", "[test] ", "web-1  | "];
const OTHER_PREFIXES = ["[0] ", "#12 3.456 ", "2026-01-02T03:04:05.678Z ", "     7\t", "> ", "remote: ", "│ "];
const prefixed = (prefix) => eachLine((line) => prefix + line);
const disguise = fc.constantFrom(...Object.keys(INVISIBLE));

Deno.test("what a terminal would not show changes no judgement", async () => {
  const kind = fc.constantFrom("pass", "fail", "crash", "empty");
  await holds(sample, kind, disguise, fc.boolean(), ({ command, ...runs }, kind, name, isPiped) => {
    const { output, exit } = runs[kind];
    const judged = (text) => isPiped ? judge(piped(command), text) : judge(command, text, { exit });
    assert.deepEqual(judged(INVISIBLE[name](output)), judged(output));
  });
});

Deno.test("a task runner's prefix hides no result, and no lack of tests", async () => {
  const kind = fc.constantFrom("pass", "fail", "empty");
  const prefix = fc.constantFrom(...KNOWN_PREFIXES);
  await holds(sample, kind, prefix, fc.boolean(), ({ command, ...runs }, kind, prefix, isPiped) => {
    const judged = (text) => judge(isPiped ? piped(command) : command, text).outcome;
    assert.equal(judged(prefixed(prefix)(runs[kind].output)), judged(runs[kind].output));
  });
});

Deno.test("no prefix and no cut, at any character, makes a failure a pass", async () => {
  const prefix = fc.constantFrom(...KNOWN_PREFIXES, ...OTHER_PREFIXES);
  const share = fc.integer({ min: 0, max: 1000 }).map((thousandths) => thousandths / 1000);
  const cut = fc.constantFrom(
    (text, at) => [` | head -c ${at}`, text.slice(0, at)],
    (text, at) => [` | tail -c ${text.length - at}`, text.slice(at)],
    (text, at) => [" | cat", `${text.slice(0, at)}\n... [9 lines truncated] ...`],
    (text, at) => [" | cat", `Warning: output truncated\n${text.slice(at)}`],
    (text, at, end) => [" | cat", `${text.slice(0, at)}…9 tokens truncated…${text.slice(end)}`],
    (text, at) => [` | cut -c1-${at % 60 + 1}`, eachLine((line) => line.slice(0, at % 60 + 1))(text)],
  );
  const kind = fc.constantFrom("fail", "crash");
  await holds(sample, kind, prefix, disguise, cut, share, share, (runs, kind, prefix, name, cut, ...shares) => {
    for (const text of [runs[kind].output, INVISIBLE[name](runs[kind].output)].map(prefixed(prefix))) {
      const [filter, kept] = cut(text, ...shares.sort().map((share) => Math.floor(share * text.length)));
      assert.notEqual(judge(`${runs.command} 2>&1${filter}`, kept).outcome, "passed", `${filter}\n${kept}`);
    }
  });
});

Deno.test("one package's failure stands among the passes of others, however their lines mix", async () => {
  const turns = fc.array(fc.boolean(), { size: "medium" });
  await holds(sample, sample, turns, (failing, passing, turns) => {
    const [red, green] = [prefixed("a:test: ")(failing.fail.output), prefixed("b:test: ")(passing.pass.output)]
      .map(linesOf);
    const mixed = [...turns.flatMap((isRed) => (isRed ? red : green).splice(0, 1)), ...red, ...green];
    assert.equal(judge(piped("npm test"), mixed.join("\n")).outcome, "failed");
  });
});

Deno.test("a host's cut never lets one package's pass speak for another's failure", async () => {
  await holds(sample, fc.nat(), fc.nat(), ({ command, pass, fail }, first, second) => {
    const text = `${pass.output}\n${fail.output}`;
    const [start, end] = [first % text.length, second % text.length].sort((a, b) => a - b);
    const kept = `${text.slice(0, start)}\n... [9 lines truncated] ...\n${text.slice(end)}`;
    const { outcome, partial } = judge(`${command} 2>&1 | cat`, kept);
    assert.ok(outcome !== "passed" || partial, kept);
  });
});

Deno.test("a host's cut is seen, however long the line that it falls in", async () => {
  await holds(sample, fc.nat(2000), ({ command, pass }, length) => {
    const output = `${pass.output}\n${"log ".repeat(length)}…9 tokens truncated…log`;
    assert.equal(judge(piped(command), output).outcome, "hidden");
  });
});

Deno.test("no stray line or control character makes a failure a pass", async () => {
  const passing = fc.constantFrom(...SAMPLES.flatMap(({ pass }) => linesOf(pass.output)));
  const line = fc.oneof(passing, fc.string({ unit: "binary" }), fc.constantFrom("\x1b]", "\x1b[", "\x1b("));
  const noise = fc.oneof(line.map((text) => `${text}\n`), fc.constantFrom("\0", "\x04\b\b", "\x07", "\r"));
  await holds(sample, fc.array(fc.tuple(fc.nat(), noise)), ({ command, fail }, noises) => {
    const lines = linesOf(fail.output);
    for (const [at, noise] of noises) lines[at % lines.length] = noise + lines[at % lines.length];
    assert.equal(judge(piped(command), lines.join("\n")).outcome, "failed");
  });
});
