// The commands here are data for the parser. None is ever run.
import assert from "node:assert/strict";
import { parseCommand } from "../../lib/shell/parse.ts";
import { foundNoTests } from "../../lib/features/proof/runs/no_tests.ts";
import { recogniseTestRun } from "../../lib/features/proof/runs/recognise.ts";
import { DirectAgent } from "../support/direct_agent.ts";
import { readCorpus } from "../support/guard_project.ts";
import { memoryShellEnv } from "../support/memory_shell_env.ts";
import { Sandbox } from "../support/sandbox.ts";

const posixOnly = { ignore: process.platform === "win32" };
const scripts = (table) => ({ "package.json": JSON.stringify({ scripts: table }) });
function judge(command, files = {}, extra = []) {
  const shellEnv = memoryShellEnv(files);
  return recogniseTestRun(parseCommand(command, "bash", shellEnv, "/p"), shellEnv, extra);
}

for (const name of ["test-runs", "test-runs-idioms", "test-runs-second"]) {
  Deno.test(`after an edit, a row of ${name} counts as a pass only if it proves one`, async () => {
    using box = new Sandbox();
    // The rows assume a project that has tests and no script to read. With no git, a look at it starts no process.
    box.configure({ report: { mode: "off" }, tests: { mode: "block", commands: ["./prove-it"] } });
    const wrong = [];
    for (const [row, { command, proves }] of readCorpus(`${name}.jsonl`).entries()) {
      const agent = new DirectAgent(box, `row-${row}`);
      await agent.prompt();
      await agent.write("sum.js", `${row}\n`);
      await agent.shell(command);
      const { decision, systemMessage } = await agent.stop("Done.");
      // A line that may have shown the agent its result ends the turn, and the user is told that nothing is proven.
      if ((decision !== "block" && !/Tests unverified/.test(systemMessage)) !== proves) {
        wrong.push(`${proves}: ${command}`);
      }
    }
    assert.deepEqual(wrong, []);
  });
}

Deno.test("a command that is no test run reads no file", () => {
  const shellEnv = { ...memoryShellEnv(), read: assert.fail, list: assert.fail };
  for (const command of ["ls -la", "npm run build", "make clean", "./deploy.sh", "python app.py", "git status"]) {
    assert.equal(recogniseTestRun(parseCommand(command, "bash", shellEnv, "/p"), shellEnv, []), undefined, command);
  }
});

Deno.test("a run between a stash and its pop says nothing about the changes", () => {
  const { proves, rerun } = judge("git stash -q && npm test && git stash pop");
  assert.deepEqual({ proves, rerun }, { proves: false, rerun: "npm test" });
  assert.equal(judge("git stash && git pull && git stash pop && npm test").proves, true);
  assert.equal(judge("git stash && npm test").proves, true);
});

Deno.test("a filtered run is partial, and a whole suite is not", () => {
  const partial = [
    "pytest -k parse",
    "pytest --cov --lf",
    "pytest tests/test_a.py",
    "go test ./pkg/a",
    "go test -run X ./...",
    "cargo test parse",
    "cargo test -p a",
    "npm test -- a.test.js",
    "npm test -w a",
    "npx jest --shard=1/2",
    "npx vitest run --changed",
    "mvn test -pl a",
    "mvn test -Dtest=A",
    "./gradlew :a:test",
    "npm run test:unit",
    "make test-unit",
    "python -m unittest a.B",
    "dotnet test --filter A",
  ];
  const whole = [
    "pytest tests/",
    "npm test -ws",
    "dotnet test -p:Strict=true",
    "pytest . -n 4 --tb short",
    "go test -count 1 ./...",
    "cargo test -- --test-threads 1",
    "npm test -- --run",
    "pnpm -r test",
    "npx vitest run",
    "mvn clean verify",
    "./gradlew test",
    "bazel test //...",
    "python -m unittest discover -s tests",
    "rspec spec",
    "make test",
    "deno test -A",
    "pytest -k a && pytest",
    "ctest -j 4",
  ];
  assert.deepEqual(partial.filter((command) => judge(command)?.partial !== true), []);
  assert.deepEqual(whole.filter((command) => judge(command)?.partial !== false), []);
  assert.equal(judge("npm run test:unit", scripts({ "test:unit": "jest src/x" })).partial, false);
  assert.equal(judge("npm run test:unit", scripts({ "test:unit": "jest", "test:e2e": "cypress run" })).partial, true);
  assert.equal(judge("pytest tests/unit", { "tests/unit/test_a.py": "", "tests/conftest.py": "" }).partial, false);
});

Deno.test("the project's files show what is behind a name", posixOnly, () => {
  const cases = [
    ["npm test", scripts({ test: "jest || true" }), false],
    ["npm test", scripts({ test: 'echo "Error: no test specified" && exit 1' }), undefined],
    ["npm test", scripts({ test: "jest --watch" }), undefined],
    ["npm test", scripts({ test: "node check.js" }), true],
    ["npm test", scripts({ test: "node check.js; echo done" }), false],
    ["npm test --if-present", scripts({ test: "jest" }), true],
    ["npm run ci", scripts({ ci: "tsc && npm run unit", unit: "vitest run" }), true],
    ["npm run ci", scripts({ ci: "tsc" }), undefined],
    ["deno task check", { "deno.jsonc": '// c\n{"tasks": {"check": "deno test",}}' }, true],
    ["composer ci", { "composer.json": '{"scripts": {"ci": ["@unit"], "unit": "phpunit"}}' }, true],
    ["make check-all", { Makefile: "PY ?= python3\ncheck-all: lint unit\nunit:\n\t@$(PY) -m pytest\n" }, true],
    ["make test", { Makefile: "test:\n\t-pytest\n" }, false],
    ["make test", { Makefile: "test:\n\tpytest | tee log\n" }, false],
    ["make check", { Makefile: "check:\n\truff check\n" }, undefined],
    ["just ci", { justfile: "ci: unit\n\nunit *args:\n  cargo test {{args}}\n" }, true],
    ["./ci.sh", { "ci.sh": "#!/bin/bash -e\npytest\necho ok" }, true],
    ["bash ci.sh", { "ci.sh": "#!/bin/bash -e\npytest\necho ok" }, false],
    ["./test.sh", { "test.sh": "if [ -f uv.lock ]; then uv run pytest; else pytest; fi" }, true],
    ["./test.sh", { "test.sh": "if [ -f uv.lock ]; then uv run pytest | tail; else pytest; fi" }, false],
    ["python test_a.py", { "test_a.py": "def test_a():\n  assert 0" }, undefined],
  ];
  assert.deepEqual(cases.filter(([command, files, proves]) => judge(command, files)?.proves !== proves), []);
});

Deno.test("scripts that call themselves are followed only so far", () => {
  const files = memoryShellEnv(scripts({ ci: "npm run ci && ".repeat(50) + "true" }));
  let reads = 0;
  const shellEnv = { ...files, read: (path) => (reads++, files.read(path)) };
  assert.equal(recogniseTestRun(parseCommand("npm run ci", "bash", shellEnv, "/p"), shellEnv, []), undefined);
  assert.ok(reads <= 128, `${reads} reads`);
});

Deno.test("a configured command counts, unless its status is hidden", () => {
  const extra = ["./x.py verify"];
  assert.equal(judge("./x.py verify", {}, extra).proves, true);
  assert.equal(judge("./x.py verify | tail", {}, extra).proves, false);
  assert.equal(judge("./x.py verify --help", {}, extra), undefined);
  assert.equal(judge("./x.py build", {}, extra), undefined);
});

Deno.test("folders, writing steps and the line to rerun", posixOnly, () => {
  const dirs = {
    "cd a && pytest": ["/p/a"],
    "npm --prefix b test": ["/p/b"],
    "cargo test --manifest-path c/Cargo.toml": ["/p/c"],
    "docker run x pytest": [],
  };
  for (const [command, expected] of Object.entries(dirs)) assert.deepEqual(judge(command).dirs, expected, command);
  const writes = {
    "black . && pytest": [true, false],
    "pytest && sed -i s/a/b/ f": [false, true],
    "uv run pytest > log && git add . && git commit -m x": [false, false],
    "(cd a && pytest) > log": [false, false],
    "pytest | grep -v x | tee log": [false, false],
  };
  for (const [command, expected] of Object.entries(writes)) {
    assert.deepEqual([judge(command).writesBefore, judge(command).writesAfter], expected, command);
  }
  const reruns = {
    "cd a && CI=1 uv run pytest -k 'a b' 2>&1 | tail": "cd /p/a && CI=1 uv run pytest -k 'a b'",
    "bash -c 'cargo test | tail'": "cargo test",
    "docker exec app sh -c 'pytest | tail'": "docker exec app sh -c pytest",
    ". venv/bin/activate; pytest; echo": ". venv/bin/activate && pytest",
    "make -i test": "make test",
    "pytest; npm test": "pytest && npm test",
  };
  for (const [command, expected] of Object.entries(reruns)) assert.equal(judge(command).rerun, expected);
  assert.equal(
    judge("npm test", { ...scripts({ test: "jest || true" }), "node_modules/.bin/jest": "" }).rerun,
    "npx jest",
  );
});

Deno.test("output that shows no test at all is told from a target that has none", () => {
  const none = [
    "No tests found, exiting with code 0",
    "collected 0 items\n\nno tests ran in 0.01s",
    "Ran 0 tests in 0.000s\n\nOK",
    "running 0 tests\ntest result: ok. 0 passed; 0 failed",
    "?   \ta\t[no test files]",
    "ok  \ta\t0.1s [no tests to run]",
    "\x1b[32m  0 passing\x1b[0m",
    "ℹ tests 0",
    "0 examples, 0 failures",
    "No tests were found!!!",
    "make: Nothing to be done for 'test'.",
    "> Task :test NO-SOURCE",
    "=== 3 skipped in 0.1s ===",
  ];
  const some = [
    "",
    "running 2 tests\ntest result: ok. 2 passed\nrunning 0 tests",
    "?   \ta\t[no test files]\nok  \tb\t0.1s",
    "10 passed in 1s",
    "make[1]: Nothing to be done for 'check'.\n# PASS:  3",
    "  ✓ says no tests found",
    "> Task :a:test NO-SOURCE\n> Task :b:test",
    "No tests to run.\nTests run: 4, Failures: 0",
  ];
  assert.deepEqual(none.filter((output) => !foundNoTests(output)), []);
  assert.deepEqual(some.filter(foundNoTests), []);
});
