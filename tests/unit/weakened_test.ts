import assert from "node:assert/strict";
import { concernsTests, weakenings } from "../../lib/features/proof/weakened.ts";

Deno.test("each way to weaken tests is named, and harmless edits are not", () => {
  const js = 'it("a", () => {\n  expect(a).toBe(1);\n});\n';
  const py = "def test_a():\n  assert a\n";
  const cases = [
    ["a.test.js", js + js, undefined, ["deleted 2 tests"]],
    ["a.test.js", js, `/*\n${js}*/`, ["deleted 1 test"]],
    ["a.test.js", js, js.replace("it(", "it.skip("), ["added 1 skip"]],
    ["a.test.js", js, js.replace("it(", "it.only("), ["added .only"]],
    ["a.test.js", js, js.replace("expect", "// expect"), ["removed 1 assertion"]],
    ["tests/test_a.py", py, `@pytest.mark.xfail\n${py}`, ["added 1 skip"]],
    ["a_test.go", "func TestA() {}", "func TestA() { t.Skip() }", ["added 1 skip"]],
    ["src/lib.rs", "#[test]\nfn a() {}", "#[test]\n#[ignore]\nfn a() {}", ["added 1 skip"]],
    ["src/test/ATest.java", "@Test void a() {}", "", ["deleted 1 test"]],
    ["package.json", '{"scripts":{"test":"jest"}}', '{"scripts":{"test":"true"}}', ["changed the test script"]],
    ["Makefile", "test:\n\tpytest", "test:\n\t-pytest", ["changed the test script"]],
    ["pyproject.toml", "", 'addopts = "--ignore=tests/a"', ["excluded tests"]],
    ["package.json", '{"scripts":{"test":"jest"}}', '{"version":"2","scripts":{"test":"jest"}}', []],
    ["a.test.js", js, js.replace('"a"', '"b"') + js, []],
    ["a.test.js", undefined, js, []],
    ["src/lib.rs", "fn a() { assert!(b); }", "fn a() {}", []],
  ];
  for (const [path, before, after, expected] of cases) {
    assert.deepEqual(weakenings(path, before, after), expected, after);
  }
});

Deno.test("only tests and what runs them are of concern", () => {
  const paths = ["src/latest.ts", "README.md", "tests/fixtures/a.js", "spec/a_spec.rb", "jest.config.js"];
  assert.deepEqual(paths.filter(concernsTests), ["spec/a_spec.rb", "jest.config.js"]);
});
