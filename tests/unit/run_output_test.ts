// The samples are real outputs of each runner. Commands here are only parsed.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { readOutput } from "../../lib/features/proof/output/read.ts";
import { judge, linesOf, SAMPLES } from "../support/run_output.ts";

const NODE_PASS = "# tests 3\n# pass 3\n# fail 0\n";

const DOTNET = (failed) => `Fehler: ${failed}, erfolgreich: 7, übersprungen: 0, gesamt: ${failed + 7}, Dauer: 1 s`;

const stateOf = (...args) => {
  const { outcome = "no run", partial } = judge(...args) ?? {};
  return outcome === "passed" && partial ? "partial" : outcome;
};

for (const { name, command, pass, fail, crash, empty } of SAMPLES) {
  Deno.test(`${name}: the output alone tells a pass from the rest`, () => {
    const piped = `${command} 2>&1 | tail -500`;
    const passed = judge(piped, pass.output);
    assert.equal(passed.outcome, "passed");
    assert.deepEqual(passed.counts, /^(?:go|gradle)/.test(name) ? undefined : { passed: 3, failed: 0, skipped: 0 });
    assert.equal(judge(piped, pass.output.replace(/^/gm, "api:test: ").replaceAll("\n", "\r\n")).outcome, "passed");
    assert.equal(judge(piped, fail.output).outcome, "failed");
    assert.equal(judge(command, fail.output).outcome, "failed", "with status 0");
    assert.match(judge(piped, crash.output).outcome, /failed|hidden|empty/);
    assert.notEqual(judge(piped, empty.output).outcome, "passed");
    assert.notEqual(judge(command, empty.output, { exit: empty.exit }).outcome, "passed");
  });
}

Deno.test("no head or tail of a real failure is a pass", () => {
  for (const { name, command, fail, crash } of SAMPLES) {
    for (const lines of [linesOf(fail.output), linesOf(crash.output)]) {
      for (let n = 1; n <= Math.min(lines.length, 60); n++) {
        for (const [filter, kept] of [["head", lines.slice(0, n)], ["tail", lines.slice(-n)]]) {
          const { outcome } = judge(`${command} 2>&1 | ${filter} -${n}`, kept.join("\n").trim());
          assert.notEqual(outcome, "passed", `${name} | ${filter} -${n}`);
        }
      }
    }
  }
});

Deno.test("no chain of filters and host cuts makes a real failure a pass", async () => {
  const word = fc.constantFrom("pass", "ok", "fail", "FAIL", "Tests", "error", "result", "0", "1", "no test files");
  const size = fc.integer({ min: 1, max: 40 });
  const filter = fc.oneof(
    size.map((n) => [`tail -n ${n}`, (lines) => lines.slice(-n)]),
    size.map((n) => [`head -${n}`, (lines) => lines.slice(0, n)]),
    size.map((n) => [`tail -n +${n}`, (lines) => lines.slice(n - 1)]),
    size.map((n) => [`tail -c ${n * 9}`, (lines) => lines.join("\n").slice(-n * 9).split("\n")]),
    size.map((n) => [`sed ${n}d`, (lines) => lines.toSpliced(n - 1, 1)]),
    word.map((text) => [`grep '${text}'`, (lines) => lines.filter((line) => line.includes(text))]),
    word.map((text) => [`grep -v '${text}'`, (lines) => lines.filter((line) => !line.includes(text))]),
    fc.constant(["grep -E 'ok|FAIL'", (lines) => lines.filter((line) => /ok|FAIL/.test(line))]),
    fc.constant(["sort", (lines) => lines.toSorted()]),
    fc.constant(["tee out.log", (lines) => lines]),
  );
  const failure = fc.constantFrom(
    ...SAMPLES.flatMap(({ command, fail, crash }) => [[command, fail], [command, crash]]),
  );
  const filters = fc.array(filter, { minLength: 1, maxLength: 3 });
  await fc.assert(
    fc.property(
      failure,
      filters,
      fc.option(size, { freq: 2 }),
      ([command, { output }], chain, hostKeeps) => {
        const lines = chain.reduce((kept, [, apply]) => apply(kept), linesOf(output));
        const seen = hostKeeps ? [...lines.slice(0, hostKeeps), "... [99 lines truncated] ..."] : lines;
        const line = [`${command} 2>&1`, ...chain.map(([text]) => text)].join(" | ");
        assert.notEqual(judge(line, seen.join("\n").trim()).outcome, "passed");
      },
    ),
    { seed: 11, numRuns: 4000 },
  );
});

Deno.test("any mix of pieces of output is read, and a failure among them is never lost", async () => {
  const pieces = SAMPLES.flatMap(({ pass, empty }) => linesOf(pass.output + empty.output));
  const soup = fc.array(fc.oneof(fc.constantFrom(...pieces, "\n", "\r", "\x1b["), fc.string({ unit: "binary" })));
  await fc.assert(
    fc.property(soup, soup, (before, after) => {
      const { failure, counts = {} } = readOutput(`${before.join("")}\n# fail 2\n${after.join("\n")}`);
      assert.equal(failure, "verdict");
      assert.ok(Object.values(counts).every((count) => count >= 0));
    }),
    { seed: 11, numRuns: 500 },
  );
});

Deno.test("a failure in the middle of megabytes is found", () => {
  const noise = `${"1".repeat(200_000)}\n${" ".repeat(200_000)}x\n${"a log line\n".repeat(50_000)}`;
  assert.equal(stateOf("npm test", `${noise}# fail 1\n${noise}${NODE_PASS}`), "failed");
});

Deno.test("any output is judged, and a run that exits 1 by itself is never a pass", async () => {
  const pieces = SAMPLES.flatMap((sample) =>
    ["pass", "fail", "crash", "empty"].flatMap((key) => linesOf(sample[key].output))
  );
  const piece = fc.tuple(
    fc.constantFrom(...pieces),
    fc.nat(80),
    fc.constantFrom(1, 1, 1, 400),
    fc.constantFrom("\n", "\r", ""),
  )
    .map(([line, cut, times, end]) => (line.slice(0, cut) + end).repeat(times));
  await fc.assert(
    fc.property(fc.array(fc.oneof(piece, piece, fc.string({ unit: "binary" }))), (parts) => {
      const output = parts.join("");
      assert.notEqual(judge("npm test", output, { exit: 1 }).outcome, "passed");
      assert.notEqual(judge("npm test | grep -v FAIL", output).outcome, "passed");
    }),
    { seed: 11, numRuns: 300 },
  );
});

const GO_OK = "ok  \texample.com/a\t0.1s\nok  \texample.com/b\t(cached)\n";
const GO_NONE = "ok  \texample.com/b\t0.1s [no tests to run]\n";
const TALLY = "bad=0\nfor t in a b; do\n  ./cases/$t || bad=$((bad+1))\ndone\n[ $bad -gt 0 ] && exit 1\necho done\n";
const HOOK = { files: { ".husky/pre-commit": "npm test\n" } };
const CASES = [
  ["a pass behind tail", "npm test 2>&1 | tail -20", NODE_PASS, "passed"],
  ["a head that cut nothing", "npm test | head -50", NODE_PASS, "passed"],
  ["a head that may have cut", "npm test | head -3", NODE_PASS, "hidden"],
  ["a filter", "npm test | grep passing", "41 passing (30ms)", "hidden"],
  ["a filter on a group", "(npm test; echo end) | grep passing", "41 passing (30ms)", "hidden"],
  ["a log that the run wrote", "npm test > t.log 2>&1; tail -5 t.log", NODE_PASS, "passed"],
  ["another log", "npm test | tail -1; cat old.log", NODE_PASS, "hidden"],
  ["an echoed summary", 'npm test | tail -1; echo "# pass 3"; echo "# fail 0"', NODE_PASS, "hidden"],
  ["an echoed status", 'npm test; echo "exit $?"', `${NODE_PASS}exit 0`, "passed"],
  ["one summary for two runners", "pytest | tail -3; npm test | tail -9", NODE_PASS, "hidden"],
  ["all packages in sight", "go test ./... | tail -5", GO_OK, "passed"],
  ["some packages in sight", "go test ./... | tail -2", GO_OK, "partial"],
  ["a filter that keeps Go's close", "go test ./... | grep -E '^(ok|FAIL)'", GO_OK, "partial"],
  ["a filter that drops it", "go test ./... | grep -E '^(ok|--- FAIL)'", GO_OK, "hidden"],
  ["a later step's failure", "npm test && npx eslint .", `${NODE_PASS}✖ 1 problem (1 error)`, "passed", { exit: 1 }],
  ["an earlier step's failure", "npx tsc && npm test", "a.ts(1,1): error TS2304: no", "unknown", { exit: 2 }],
  ["a linter's failure before the tests", "mise run lint && mise run test", "2 issues:\n* dupl: 2", "unknown", {
    exit: 1,
  }],
  ["a task's failure before them", "make lint && make test", "make: *** [Makefile:2: lint] Error 1", "unknown", {
    exit: 2,
  }],
  ["a folder that is not there", "cd api && go test", "bash: cd: api: No such file or directory", "unknown", {
    exit: 1,
  }],
  ["a compiler's failure inside them", "cd api && npm test", "a.ts(1,1): error TS2304: no", "failed", { exit: 2 }],
  ["a crash after the summary", "npm test 2>&1 | tail -20", `${NODE_PASS}Error: no\n\nNode.js v22.1.0`, "hidden"],
  ["a later step's crash", "npm test | tail; node demo.js", `${NODE_PASS}Node.js v22.1.0`, "passed", { exit: 1 }],
  ["a filter that may have matched nothing", "go test ./... -run A | tail -1", GO_NONE, "hidden"],
  ["a last package with no tests", "go test ./... | tail -1", GO_NONE, "partial"],
  ["a trial build", "/tmp/app-test enable", "enabled", "unknown"],
  ["inline code after a flag", "bun --cwd api -e 'loadTest(a)'", "", "no run"],
  ["another shell for scripts", "npm test --script-shell=true", "", "unknown"],
  ["the same with the runner's word", "npm test --script-shell=bash", NODE_PASS, "passed"],
  ["another runner for Cargo", "CARGO_TARGET_X_RUNNER=true cargo test", "", "unknown"],
  ["another shell for make", "make test SHELL=true", "", "unknown"],
  ["a stub on the path", "PATH=./stubs:$PATH npm test", "", "unknown"],
  ["a toolchain on the path", "PATH=/opt/node/bin:$PATH npm test", "", "passed"],
  ["an alias for the runner", "alias npm=true; npm test", "", "unknown"],
  ["the runner's own status", "npm test", NODE_PASS, "failed", { exit: 1 }],
  ["a script that fails after its summary", "pnpm test | tail", `${NODE_PASS} ELIFECYCLE  Test failed.`, "failed"],
  ["a failure in the stash", "git stash; npm test | tail; git stash pop", "# fail 1", "hidden"],
  ["a status that the host is unsure of", "npm test", "", "unknown", { unsure: true }],
  ["the same with a summary", "npm test", NODE_PASS, "passed", { unsure: true }],
  ["PIPESTATUS in bash", "npm test | tail -1; exit ${PIPESTATUS[0]}", "", "passed"],
  ["PIPESTATUS in zsh", "npm test | tail -1; exit ${PIPESTATUS[0]}", "", "hidden", { shell: "/bin/zsh" }],
  ["bash under zsh", "bash -c 'npm test | tail -1; exit ${PIPESTATUS[0]}'", "", "passed", { shell: "/bin/zsh" }],
  ["a chore", "scripts/test-harness.sh cleanup", "", "no run"],
  ["inline code", "bun -e 'console.log(test)'", "", "no run"],
  ["one named file", "node --test test/only.test.js", NODE_PASS, "partial"],
  ["a proxy's short summary", "rtk cargo test | tail -3", "cargo test: 9 passed (1 suite, 0.20s)", "partial"],
  ["a summary in German", "dotnet test | cat", `Bestanden!  - ${DOTNET(0)}`, "passed"],
  ["a failure in German", "dotnet test | cat", `Fehler!  - ${DOTNET(2)}`, "failed"],
  ["a grep that keeps the whole summary", "pytest | grep -E 'passed|failed'", "9 passed in 0.2s", "passed"],
  ["a grep that keeps a part of it", "pytest | grep -oE '9 passed in .*|failed'", "9 passed in 0.2s", "hidden"],
  ["a log and a printed pass", 'npm test > t.log 2>&1; echo "exit: $?"', "exit: 0", "passed"],
  ["a log and a printed failure", 'npm test > t.log 2>&1; echo "exit: $?"', "exit: 1", "failed"],
  ["the printed status of a pipe", 'npm test | tail -1; echo "exit: $?"', "exit: 0", "hidden"],
  ["a printed status that is turned around", '! npm test; echo "exit: $?"', "exit: 0", "hidden"],
  ["a runner called as a library", `python3 -c "import pytest; pytest.main(['-q'])"`, "9 passed in 0.2s", "passed"],
  ["a proxy", "rtk npm test", "", "passed"],
  ["a task with a filter", "mise run test -- -run A", "", "partial"],
  ["a script that counts failures", "./run-tests.sh", "", "passed", { files: { "run-tests.sh": TALLY } }],
  ["one that forgets them", "./run-tests.sh", "", "hidden", { files: { "run-tests.sh": TALLY.replace(/\[.*\n/, "") } }],
  ["a git hook's pass", "git commit -m x", NODE_PASS, "passed", HOOK],
  ["a git hook's failure", "git commit -m x", "# fail 1", "failed", { ...HOOK, exit: 1 }],
  ["a git hook that did not run", "git commit -m x", "1 file changed", "unknown", HOOK],
  ["a commit with no hook", "git commit -m x", NODE_PASS, "no run"],
];
for (const [name, command, output, state, options] of CASES) {
  Deno.test(`${name}: ${state}`, () => assert.equal(stateOf(command, output, options), state));
}

Deno.test("a run that we cannot count is known to have shown the agent a failure, or to have hidden one", () => {
  const shown = ([command, output]) => judge(command, output).shownToAgent === true;
  const showing = [
    ["pytest -qq | tail -3", "....  [100%]"],
    ["pytest | grep passed", "9 passed in 0.2s"],
    ["npx vitest run | grep -E 'Test Files|Tests '", "Test Files  1 passed (1)\nTests  4 passed (4)"],
    ["npm test 2>&1 | grep -i fail", ""],
    ["npm test > run.log 2>&1; echo finished", "finished"],
    ["./gradlew test -q | tail -2", ""],
    ["dotnet test | tail -2", "Der Testlauf war erfolgreich."],
  ];
  const hiding = [
    ["npx mocha | grep passing", "4 passing (3ms)"],
    ["go test ./... | grep ok", GO_OK],
    ["npm test | head -3", "> app@1.0.0 test\n> node --test\nTAP version 13"],
    ["npm test | grep -v fail", "# pass 3"],
    ["npm test | tail -1", "# duration_ms 41.2"],
    ["npm test | wc -l", "12"],
    ["npm test > /dev/null 2>&1; echo finished", "finished"],
    ["npm test &", ""],
    ["git stash; npm test | tail; git stash pop", NODE_PASS],
    ["PATH=./stubs:$PATH npm test", "fine"],
  ];
  assert.deepEqual([showing.filter((row) => !shown(row)), hiding.filter(shown)], [[], []]);
});
