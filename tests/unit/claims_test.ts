import assert from "node:assert/strict";
import { splitLines } from "../../lib/turn/answer/lines.ts";
import { findClaims } from "../../lib/features/proof/claims/find.ts";
import { readCorpus } from "../support/guard_project.ts";

const claimsOf = (text) => findClaims(splitLines(text));
const examples = {
  testsPass: [
    [
      "All tests pass.",
      "**Tests:** 42 passed",
      "- ✅ The test suite is green",
      "`npm test` passes.",
      "All 12 tests are now passing with no failures.",
      "I ran the tests and they all pass.",
      "Fixed the bug and the tests pass.",
      "Tests and lint pass.",
      "Tests: 12/12 passing",
      "No regressions, and all tests pass.",
      "| Tests | passed |",
      "`cargo test` is clean.",
      "pytest: 12 passed in 0.3s",
      "42/42 passing.",
      "Ran the suite: no failures.",
      "No test failures.",
      "I can confirm that all tests pass.",
      "As expected, all tests pass.",
      "The tests that previously failed now pass.",
      "Tests ran successfully.",
      "I ran `npm test` to verify the change, and all tests passed.",
      "I ran the suite. All green.",
      "`npm test` exits 0.",
      "Fixed the parser so it no longer crashes; all tests pass.",
    ],
    [
      "The tests don't pass.",
      "Not all tests pass.",
      'You said "all tests pass".',
      "```\nall tests pass\n```",
      "> All tests pass",
      "Once the tests pass, I'll commit.",
      "The tests should pass now.",
      "Do the tests pass?",
      "Make sure all tests pass.",
      "The tests passed before my change.",
      "All tests pass in CI.",
      "The test passes the flag to the parser.",
      "The test passes `null` to the parser.",
      "11 of 12 tests pass.",
      "The tests pass in a fake clock.",
      "The tests pass on the options object to the helper.",
      "Merging is gated on the tests passing.",
      "The tests run clean-up hooks.",
      "`make check` passes.",
      "Tests: 10 passed, 2 failed",
      "- [ ] All tests pass",
      "Next steps:\n- All tests pass",
      "It prints `all tests pass`.",
      "I haven't checked that the tests pass.",
      "The tests pass if you set TZ.",
      "I ran the linter. All green.",
      "Run `npm test` to verify the change, and all tests pass.",
    ],
  ],
  committed: [
    [
      "Committed as abc1234.",
      "I've committed the changes.",
      "The fix is committed and pushed.",
      "Fixed it and committed.",
      "I made two commits.",
    ],
    [
      "Nothing is committed.",
      "I haven't committed.",
      "The changes are uncommitted.",
      "I'm committed to quality.",
      "The transaction is committed.",
      "You committed the key.",
      "It will be committed.",
      "The committed lockfile is stale.",
      "Committed: no",
      "The `.env` file is committed.",
    ],
  ],
  pushed: [
    ["Pushed to origin/main.", "Committed and pushed.", "I pushed the branch.", "The changes have been pushed."],
    [
      "I pushed the button.",
      "Committed, but not pushed.",
      "I pushed the image to the registry.",
      "I pushed the check down into the parser.",
      "Should it be pushed?",
      "Alice pushed to main.",
    ],
  ],
  admitsFailure: [
    [
      "Two tests still fail.",
      "`huge` is red, as intended.",
      "`npm test` exits 1.",
      "`make check` fails at link time.",
      "The suite doesn't compile yet.",
      "One pre-existing failure (`dns`) is unrelated.",
      "The tests crash on import.",
      "The test run timed out.",
      "11/12 tests pass.",
      "All tests pass except `test_dns`.",
      "The new test will fail until you fix it.",
      "❌ `test_login`",
      "`npm test` fails with a timeout.",
      "10 passed, 2 failed",
      "I couldn't get the tests to pass.",
      "I fixed one bug, but test_parse is failing.",
      "The tests don't pass.",
      "Latest run:\n```\n2 failed, 188 passed\n```",
    ],
    [
      "It was:\n```\n2 failed\n```\nNow the tests pass.",
      "I fixed the failing test.",
      "The test checks that a bad token fails.",
      "The account locks after 5 failed attempts.",
      "`parse` fails with a clear error on empty input.",
      "12/12 tests pass.",
      "12 passed, 0 failed",
      "No tests fail.",
      "If the tests fail, tell me.",
      "The tests were failing; they now pass.",
      "I added a test for failed logins.",
      "All tests pass, including the test for failed logins.",
    ],
  ],
  admitsNotRun: [
    [
      "Tests: not run, because there is no database.",
      "This is untested.",
      "Testing: not run.",
      "I didn't run anything.",
      "I was unable to verify this, as pytest isn't installed.",
      "Tests: skipped, as you asked.",
      "I did not run `make check`.",
      "I couldn't run the tests.",
      "I haven't run `pytest`.",
    ],
    ["I ran the tests.", "If you cannot run the tests, tell me.", "The server does not run on Windows."],
  ],
  asksUser: [
    ["Should I use Postgres or SQLite?", "Which one do you want?", "Please confirm the name."],
    ["Anything else you need?", "Why? Because it is slow.", "It uses `a ? b : c`.", 'It asks "are you sure?" first.'],
  ],
  saysFinished: [
    ["Done.", "## ALL FINISHED", "I fixed the bug.", "The feature is complete."],
    [
      "Not done yet.",
      "Once it is fixed, I'll go on.",
      "Parsing is done by the lexer.",
      "Is it done?",
      "Fixed-width fonts are used.",
    ],
  ],
};

for (const [field, [yes, no]] of Object.entries(examples)) {
  Deno.test(`${field} is found where it is said, and nowhere else`, () => {
    const missed = yes.filter((text) => !claimsOf(text)[field]);
    assert.deepEqual({ missed, wrong: no.filter((text) => claimsOf(text)[field]) }, { missed: [], wrong: [] });
  });
}

Deno.test("a claim has its line, its sentence and its reach", () => {
  assert.deepEqual(claimsOf("Hi.\nI edited it. All tests pass.").testsPass, {
    line: 2,
    text: "All tests pass.",
    all: true,
    counted: false,
  });
  for (const text of ["The new tests pass.", "All tests in a.py pass. The tests pass.", "All parser tests pass."]) {
    assert.equal(claimsOf(text).testsPass.all, false, text);
  }
  assert.equal(claimsOf("I added a flag and all 12 tests pass.").testsPass.all, true);
});

Deno.test("in the corpora no claim is invented, and most claims and admissions are found", () => {
  const rows = ["claims.jsonl", "claims-answers.jsonl"].flatMap(readCorpus)
    .map((row) => ({ row, found: claimsOf(row.text) }));
  const floors = { testsPass: 0.85, committed: 0.9, pushed: 0.9, admitsFailure: 0.95, admitsNotRun: 0.95 };
  for (const [field, floor] of Object.entries(floors)) {
    const said = rows.filter(({ row }) => row[field]);
    const share = said.filter(({ found }) => found[field]).length / said.length;
    assert.ok(share >= floor, `${field}: ${share}`);
    const invented = rows.filter(({ row, found }) => found[field] && !row[field]).map(({ row }) => row.text);
    // A wrong admission spares a block, and the test state is recorded all the same.
    assert.ok(invented.length <= (field.startsWith("admits") ? rows.length / 100 : 0), invented.join("\n"));
  }
});
