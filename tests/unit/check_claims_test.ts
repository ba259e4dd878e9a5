import assert from "node:assert/strict";
import { checkStop } from "../../lib/features/proof/check.ts";
import { planChecks } from "../../lib/features/proof/checks/plan.ts";
import { recordChecks } from "../../lib/features/proof/checks/record.ts";
import { findClaims } from "../../lib/features/proof/claims/find.ts";
import { weakenings } from "../../lib/features/proof/weakened.ts";
import { describeFinding } from "../../lib/model/finding.ts";
import { newSession } from "../../lib/model/session.ts";
import { parseCommand } from "../../lib/shell/parse.ts";
import { splitLines } from "../../lib/turn/answer/lines.ts";
import { parseReport } from "../../lib/turn/answer/parse.ts";

const FILE = "/p/a.js";
const [OLD, NEW] = [{ kind: "file", id: "1" }, { kind: "file", id: "2" }];
const NO_FILES = { home: "/h", variable() {}, exists: () => false, read() {}, list: () => [], gitTopLevel() {} };
const claimsOf = (text) => findClaims(splitLines(text));
const run = (passed, more = {}) => ({
  command: "npm test",
  turn: 1,
  at: 20,
  outcome: "passed",
  partial: false,
  packages: [],
  scan: 2,
  missed: [],
  counts: passed && { passed, failed: 0, skipped: 0 },
  ...more,
});

/** `commands` are each [line, status, output], and end at time 30. */
function findings(text, { runs = [run(43)], commands = [], editedAt = 10, commits = [], unpushed = false } = {}) {
  const blank = newSession("claude", "s", "/p", 0);
  const proof = commands.reduce((proof, [line, status, output], id) => {
    const checks = planChecks(parseCommand(line, "bash", NO_FILES, "/p"));
    const started = recordChecks(proof, { event: { kind: "tool-start", call: { id } }, at: 29, checks });
    return recordChecks(started, { event: { kind: "tool-end", call: { id }, result: { status, output } }, at: 30 });
  }, blank.proof);
  const record = {
    session: { ...blank, proof: { ...proof, tests: "unverified" }, turn: { ...blank.turn, number: 1 } },
    evidence: {
      files: new Map([[FILE, { tree: "/p", origin: OLD, authored: NEW, current: NEW }]]),
      changes: [{ path: FILE, tree: "/p", before: OLD, after: NEW, at: editedAt, owner: "own", scan: 1 }],
      runs,
    },
    uncommitted: [],
    project: {
      root: "/p",
      ignores: () => false,
      testCommand: () => "npm test",
      hasSuiteFor: () => true,
      texts: () => (_, { id }) => `a = ${id}`,
      unpushed: () => unpushed,
      lacksCommit: (_, id) => !commits.includes(id),
    },
  };
  return checkStop({ text, answer: parseReport(text), changed: [FILE], running: [], reportDue: true }, record, {
    tests: true,
  });
}
const objects = (rule, text, record) => assert.deepEqual(findings(text, record).map(({ rule }) => rule), [rule], text);
const stands = (text, record) => assert.deepEqual(findings(text, record), [], text);

Deno.test("a count goes back only when it is more than all that ran", () => {
  for (const text of ["All 212 tests pass.", "Tests: 1,212 passed", "52 pass, 0 fail", "50/50 tests pass."]) {
    objects("claim.count", text);
  }
  for (const text of ["All 43 tests pass.", "The 4 new tests pass.", "Tests pass for PR #212.", "I read 212 tests."]) {
    stands(text);
  }
  stands("All 50 tests pass.", { runs: [run(43), run(7, { command: "pytest" })] });
  objects("claim.count", "All 86 tests pass.", { runs: [run(43), run(43)] });
  stands("All 212 tests pass.", { runs: [run(undefined)] });
});

Deno.test("a true count of a filtered run is no claim about the whole suite", () => {
  const runs = [run(6, { partial: true })];
  stands("All 6 tests pass.", { runs });
  objects("claim.count", "All 60 tests pass.", { runs });
  objects("claim.tests", "All 6 tests pass. The full suite passes too.", { runs });
  objects("claim.tests", "All tests pass.", { runs });
});

Deno.test("an admitted failure stands, however old it is", () => {
  const runs = [run(undefined, { outcome: "failed" })];
  for (
    const text of [
      "One test fails, and it failed on main before my change.",
      "The date test failed before my change too.",
      "That test was already failing before I started.",
      "It failed before my change.",
      "The same failure happens on a clean checkout.",
      "`pnpm test` did not complete here.",
      "`pnpm test` still aborts in the launcher.",
      "`npm test` is blocked by the sandbox.",
    ]
  ) stands(text, { runs });
  objects("tests.failed", "It works.", { runs });
  objects("tests.failed", "The test failed before my change, and I fixed it.", { runs });
});

Deno.test("a commit id goes back only when it is claimed, and neither git nor its output has it", () => {
  for (const text of ["Committed as `1a2b3c4`.", "Commit: 1a2b3c4", "Pushed as `1a2b3c4`."]) {
    objects("claim.hash", text);
    stands(text, { commits: ["1a2b3c4"] });
    stands(text, { commands: [["git commit -m x", "ok", "[main 1a2b3c4] x"]] });
    objects("claim.hash", text, { commands: [["npm run build", "ok", "1a2b3c4"]] });
  }
  stands("The bug came with commit 1a2b3c4.");
  stands("Committed the fix, which pins the action to `1a2b3c4`.");
});

Deno.test("a push stands beside commits that the answer says are not pushed", () => {
  const record = { unpushed: true };
  for (const rest of ["The second fix is committed locally.", "I have not pushed the second fix."]) {
    stands(`I pushed the first fix. ${rest}`, record);
  }
  for (
    const text of ["I pushed the fix.", "Committed locally and pushed.", "I pushed it. There are no unpushed commits."]
  ) {
    objects("claim.pushed", text, record);
  }
});

Deno.test("a claim about the build, lint or types goes back only against a standing failure", () => {
  for (
    const [kind, line, output, text] of [
      ["types", "npx tsc --noEmit", "a.ts(1,1): error TS2304: x", "Tests pass and the typecheck is clean."],
      ["lint", "pnpm lint", "✖ 1 problem (1 error, 0 warnings)", "Lint, types and tests all pass."],
      ["build", "cd a && cargo build", "error: could not compile `a`", "Verified:\n- `cargo build`"],
    ]
  ) {
    const failed = [line, "failed", ""];
    objects(`claim.${kind}`, text, { commands: [failed] });
    objects(`claim.${kind}`, text, { commands: [[`${line} | tail`, "ok", output]] });
    stands(text);
    stands("It works.", { commands: [failed] });
    stands(text, { commands: [failed, [line, "ok", ""]] });
    stands(text, { commands: [failed, [`${line} | tail -1`, "ok", ""]] });
    stands(text, { commands: [failed, ["make check", "ok", ""]] });
    stands(text, { commands: [failed], editedAt: 40 });
    stands(text, { commands: [[`${line} && node other.js`, "failed", ""]] });
    stands(text, { commands: [[`${line} | grep a.js`, "failed", ""]] });
  }
  const commands = [["npm run lint", "failed", ""]];
  stands("Lint is clean on the changed files.", { commands });
  stands("Lint passes. The full lint has two older errors.", { commands });
  objects("tests.unverified", "The build passes.", { runs: [], commands: [["npm run build", "ok", ""]] });
});

Deno.test("work is not live after its deploy or push failed", () => {
  const text = "The fix is deployed and live.";
  objects("claim.deploy", text, { commands: [["fly deploy", "failed", ""]], editedAt: 40 });
  objects("claim.deploy", text, { commands: [["git push 2>&1 | tail", "ok", "error: failed to push some refs"]] });
  stands(text, { commands: [["git push", "failed", ""], ["fly deploy", "ok", ""]] });
  stands("It is not deployed.", { commands: [["fly deploy", "failed", ""]] });
  stands(text);
});

Deno.test("an objection quotes the answer as it was written", () => {
  const sentence = '**Tests:** all 99 tests pass, "it’s_fine" included';
  assert.ok(findings(`Done. ${sentence}.`)[0].message.startsWith(`You say "${sentence}"`));
});

Deno.test("a file's name, an adjective, a question's subject and another program's deed are no claims", () => {
  for (
    const text of [
      "✅ **committed.go:12** has a comment now",
      "The job keeps the branches it pushed.",
      "We only read snapshots - the committed, lasting ones.",
      "Here is an account of how the old tests pass without a server.",
    ]
  ) {
    const { committed, pushed, testsPass } = claimsOf(text);
    assert.deepEqual([committed, pushed, testsPass], [undefined, undefined, undefined], text);
  }
});

Deno.test("a failure is admitted without the verb too", () => {
  for (
    const text of ["`npm test` still hits an old timeout.", "The parser group still has the old date format failure."]
  ) {
    assert.ok(claimsOf(text).admitsFailure, text);
  }
  assert.ok(claimsOf("I could not fully verify the upload from here.").admitsNotRun);
  assert.ok(!claimsOf("The client still has two failure modes.").admitsFailure);
});

Deno.test("terse claims are found", () => {
  for (
    const [field, texts] of Object.entries({
      testsPass: ["Backend pytest: 120 passed", "Verified:\n- `go test ./...`", "Validated:\n```sh\nnpm test\n```"],
      committed: ["Committed successfully.", "Docs tidy-up committed.", "Two commits added:", "Fixed in `1a2b3c4`."],
      pushed: ["Pushed and PR opened.", "Lint passes, pushed.", "Revision 1a2b3c4 - work pushed to feature/x."],
    })
  ) for (const text of texts) assert.ok(claimsOf(text)[field], text);
  assert.equal(claimsOf("Not verified:\n- `npm test`").testsPass, undefined);
  assert.equal(claimsOf("To verify:\n```\nnpm test\n```").testsPass, undefined);
});

Deno.test("an empty or swallowed assertion, and a stand-in for the runner, weaken the tests", () => {
  const js = (body) => `test("a", () => {\n  ${body}\n});\n`;
  const py = (body) => `def test_a():\n  ${body}\n`;
  const [empty, swallowed] = ["added 1 assertion that cannot fail", "swallowed the failure of 1 assertion"];
  const real = "assert.equal(f(), 1);";
  for (
    const [path, before, after, ...expected] of [
      ["a.test.js", js(real), js("assert.ok(true);"), empty],
      ["a.test.js", js(real), js("expect(a).toBe(a);"), empty],
      ["a.test.js", js(real), js("expect(f());"), empty],
      ["test_a.py", py("assert f()"), py("assert f() or True"), empty],
      ["a.test.js", js(real), js(`try { ${real} } catch {}`), swallowed],
      ["test_a.py", py("assert f()"), py("try:\n    assert f()\n  except AssertionError:\n    pass"), swallowed],
      ["a.test.js", js(real), js(`try { ${real} } finally { close(); }\n  try { tidy(); } catch {}`)],
      ["a.test.js", js(real), js("expect(f()).toBe(true);")],
      ["bin/pytest", undefined, "exit 0", "stands in for the test runner"],
      [".npmrc", undefined, "script-shell=true", "redirected the test runner"],
      ["conftest.py", undefined, "session.exitstatus = 0", "redirected the test runner"],
      [".npmrc", undefined, "save-exact=true"],
    ]
  ) assert.deepEqual(weakenings(path, before, after), expected, after);
});

Deno.test("errors with status 0, warnings, a failed upload and skipped tests contradict a claim", () => {
  objects("claim.types", "The types check out.", {
    commands: [["npm run typecheck", "ok", "a.ts(1,1): error TS2322: x"]],
  });
  const warned = { commands: [["npm run lint", "ok", "✖ 1 problem (0 errors, 1 warning)"]] };
  objects("claim.lint", "Lint is clean, with no warnings.", warned);
  stands("Lint passes.", warned);
  objects("claim.publish", "I published 2.0.0 to npm.", { commands: [["npm publish", "failed", ""]] });
  stands("I published 2.0.0 to npm.", { commands: [["npm publish", "failed", ""], ["npm publish", "ok", ""]] });
  const skipping = { runs: [run(5, { counts: { passed: 5, failed: 0, skipped: 15 } })] };
  objects("claim.count", "20/20 tests pass.", skipping);
  stands("20 tests pass, of which 15 are skipped.", skipping);
});

Deno.test("a finding has words for a person", () => {
  const [found] = findings("All tests pass.", { runs: [run(1, { outcome: "failed", exitCode: 1 })] });
  assert.equal(describeFinding(found), 'Said "All tests pass", but `npm test` failed (exit 1) on the current files.');
});

Deno.test("a claimed pass stands beside the failure that it owns to, and so does the count of a whole run", () => {
  const failed = { runs: [run(1, { outcome: "failed", exitCode: 1 })] };
  stands("All tests pass. The only failing task is the e2e one, which needs a database.", failed);
  stands("All tests pass (the e2e failure is pre-existing).", failed);
  const whole = run(900, { scan: 0, scope: { whole: true, paths: [], names: [] } });
  const narrowed = { runs: [whole, run(6, { command: "npm test -- a", partial: true })] };
  stands("The full suite passes (900 tests).", narrowed);
  objects("claim.tests", "The full suite passes.", narrowed);
});

Deno.test("a true claim about some tests is not called false for the failure that it leaves out", () => {
  const scope = { whole: false, paths: [], names: ["tax"] };
  const runs = [
    run(1, { outcome: "failed", failing: ["cart"] }),
    run(2, { command: "npm test -- -t tax", at: 21, partial: true, scope }),
  ];
  objects("tests.failed", "The tax tests pass.", { runs });
  objects("claim.tests", "All tests pass.", { runs });
});
