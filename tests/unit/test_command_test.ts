import assert from "node:assert/strict";
import { parseCommand } from "../../lib/shell/parse.ts";
import { packageOf, testCommandFor } from "../../lib/features/proof/project/test_command.ts";
import { recogniseTestRun } from "../../lib/features/proof/runs/recognise.ts";
import { memoryShellEnv } from "../support/memory_shell_env.ts";

const posixOnly = { ignore: process.platform === "win32" };
const jest = '{"scripts": {"test": "jest"}}';
const empty = (paths) => Object.fromEntries(paths.split(" ").map((path) => [path, ""]));

Deno.test("the command comes from the project's files, and proves the whole suite", posixOnly, () => {
  const cases = [
    ["npm test", { "package.json": jest }],
    ["bun run test", { "package.json": jest, "bun.lock": "" }],
    ["cd a && pnpm test", { "a/package.json": jest, ...empty("package.json pnpm-lock.yaml") }, ["a/src/x.ts"]],
    ["(cd a && npm test) && (cd b && npm test)", { "a/package.json": jest, "b/package.json": jest }, [
      "a/x.js",
      "b/x.js",
    ]],
    ["npx jest", {
      "package.json": '{"scripts": {"test": "jest || true"}, "devDependencies": {"jest": "1"}}',
      ...empty("a.test.js node_modules/.bin/jest"),
    }],
    ["bun test", { "package.json": '{"scripts": {"test:e2e": "playwright test"}}', ...empty("bun.lock a.test.ts") }],
    ["make check", { Makefile: "check: run_tests\n\t./run_tests\n" }],
    ["make test", { Makefile: "test:\n\tpytest\n" }],
    ["deno task test", { "deno.json": '{"tasks": {"test": "deno test"}}' }],
    ["uv run pytest", empty("pyproject.toml uv.lock tests/test_a.py")],
    ["python3 -m unittest discover -s tests", { "tests/test_a.py": "class A(TestCase)" }],
    ["python3 manage.py test", empty("manage.py a/tests.py")],
    ["cargo test", { "Cargo.toml": "", "src/lib.rs": "#[test]" }],
    ["go test ./...", empty("go.mod a/a_test.go")],
    ["./gradlew test", empty("gradlew settings.gradle a/build.gradle a/src/test/A.java"), ["a/B.java"]],
    ["mvn test", empty("pom.xml src/test/A.java")],
    ["dotnet test", empty("A.sln A/A.csproj A.Tests/B.cs"), ["A/B.cs"]],
    ["bundle exec rspec", empty("Gemfile spec/a_spec.rb")],
    ["vendor/bin/phpunit", empty("composer.json tests/ATest.php")],
    ["mix test", empty("mix.exs test/a_test.exs")],
    ["rebar3 do eunit, ct", empty("rebar.config test/a.erl")],
    ["clojure -M:test", empty("deps.edn test/a.clj")],
    ["Rscript -e 'testthat::test_local()'", empty("DESCRIPTION tests/a.R")],
    ["prove -lr t", empty("cpanfile t/a.t")],
    ["./run_tests.sh", { "run_tests.sh": "./check" }],
    [undefined, { "Cargo.toml": "", "src/lib.rs": "fn a() {}" }],
    [undefined, empty("go.mod a.go")],
    [undefined, empty("pyproject.toml a.py .venv/x/test_a.py")],
    [undefined, { "package.json": '{"scripts": {"test": "echo \\"Error: no test specified\\" && exit 1"}}' }],
  ];
  const found = cases.map(([, files, changed = ["x"]]) => testCommandFor("/p", changed, memoryShellEnv(files), []));
  assert.deepEqual(found, cases.map(([command]) => command));
  for (const [command, files] of cases.filter(([command]) => command)) {
    const shellEnv = memoryShellEnv(files);
    const run = recogniseTestRun(parseCommand(command, "bash", shellEnv, "/p"), shellEnv, []);
    assert.deepEqual([run.proves, run.partial], [true, false], command);
  }
});

Deno.test("a configured command comes first", () => {
  assert.equal(testCommandFor("/p", ["a.js"], memoryShellEnv({ "package.json": jest }), ["./x verify"]), "./x verify");
});

Deno.test("a file's package is the nearest manifest", posixOnly, () => {
  const shellEnv = memoryShellEnv(empty("package.json a/go.mod"));
  assert.deepEqual(["a/b/c.go", "b/c.js", "../x"].map((path) => packageOf("/p", path, shellEnv)), ["/p/a", "/p", "/p"]);
});
