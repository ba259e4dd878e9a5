// Seeded property tests for the smaller parsers. Every command here is data. None is ever run.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import * as fc from "fast-check";
import { hosts } from "../../adapters/hosts.ts";
import { headlineOf, owedItems } from "../../lib/features/attention/summary.ts";
import { readConfigFile } from "../../lib/config/read_file.ts";
import { describeFooter } from "../../lib/features/footer/footer.ts";
import { readSearch } from "../../lib/features/guard/find_expression.ts";
import { sqlLoss } from "../../lib/features/guard/rules/sql_statements.ts";
import { parseReport } from "../../lib/turn/answer/parse.ts";
import { tableIn } from "../../lib/shell/manifests.ts";
import { texts } from "../../lib/shell/model.ts";
import { readOptions } from "../../lib/shell/options.ts";
import { patchedFiles } from "../../lib/shell/patch.ts";
import { expandJust, expandMake, readJustfile, readMakefile, recipesFor } from "../../lib/shell/recipes.ts";
import { findClaims } from "../../lib/features/proof/claims/find.ts";
import { foundNoTests } from "../../lib/features/proof/runs/no_tests.ts";
import { weakenings } from "../../lib/features/proof/weakened.ts";
import { repoRoot } from "../../scripts/bun.ts";
import { CURSOR_PAYLOADS } from "../support/cursor_payloads.ts";
import { mutated } from "../support/mutated.ts";
import { Sandbox } from "../support/sandbox.ts";

const RUNS = { seed: 7, numRuns: 500 };
const CONTROL = /[\x00-\x1f\x7f-\x9f]/;
const holds = (...parts) => fc.assert(fc.property(...parts), RUNS);
const asWords = (list) => list.map((text) => ({ text }));

/** A list of the `|`-separated pieces of a language, with some noise between. */
const pieces = (known) =>
  fc.array(
    fc.oneof({ arbitrary: fc.constantFrom(...known.split("|")), weight: 6 }, fc.string({ unit: "binary" })),
    { maxLength: 24, size: "max" },
  );
const soup = (known) => pieces(known).map((list) => list.join(""));

function captured(folder, host) {
  const dir = join(repoRoot, "tests/fixtures", folder);
  return fs.readdirSync(dir).filter((name) => name.startsWith(host)).sort().flatMap((name) =>
    fs.readFileSync(join(dir, name), "utf8").trim().split("\n").map((line) => JSON.parse(line))
  );
}

Deno.test("SQL: a string or comment is never a statement, and hides none that follows", async () => {
  const isOwn = () => false;
  await holds(soup("drop table a|delete from a|truncate |;|'|\"|$$|--|/*|*/|\n|(|)| where |with |do |begin"), (sql) => {
    assert.notEqual(sqlLoss(sql, true, isOwn), "");
    for (const inert of [`select '${sql.replaceAll("'", "''")}';`, `/* ${sql.replaceAll("*/", "* /")} */`]) {
      assert.equal(sqlLoss(inert, false, isOwn), undefined);
      assert.match(sqlLoss(`${inert} drop table users`, false, isOwn), /users/);
    }
  });
});

Deno.test("find: whatever follows, a leading -delete acts", async () => {
  await holds(pieces("(|)|!|-o|-a|-name|-path|*|[|a|-type|f|-prune|-exec|;|+|-mtime|-empty"), (rest) => {
    const search = readSearch({ args: asWords(["src", "-delete", ...rest]) });
    assert.deepEqual(texts(search.starts), ["src"]);
    assert.ok(search.visit({ path: "src/a", depth: 1, isFolder: false }).acts);
  });
});

Deno.test("make and just: a recipe is found after any text, and each runs once", async () => {
  const text = soup("a|b|:|:=|=|+=| |\t|\n|\\\n|$(a)|$(|)|{{a}}|{{|'|#|;|alias |a: b\n|b: a\n|a *b='c':\n {{b}}\n");
  await holds(text, (noise) => {
    const file = `${noise}\n\nlast: a b\n\techo ok\n`;
    const [make, just] = [readMakefile(file, new Map()), readJustfile(file)];
    for (const parsed of [make, just]) {
      const run = recipesFor(["last"], parsed);
      assert.deepEqual(run.at(-1)[1].lines, ["echo ok"]);
      assert.equal(new Set(run.map(([name]) => name)).size, run.length);
    }
    assert.ok(expandMake(`ok ${noise}`, make.variables).startsWith("ok "));
    for (const recipe of just.recipes.values()) assert.ok(expandJust(`ok ${noise}`, recipe, [], just).startsWith("ok"));
  });
});

Deno.test("options: all after -- is an operand, and no operand is made up", async () => {
  const args = pieces("-r|-rf|-f|--file|--file=a|-|a|=|-=|");
  await holds(args, args, fc.boolean(), (before, after, inOrder) => {
    const options = readOptions(asWords([...before, "-r", "--", ...after]), "-f --file", inOrder);
    const operands = texts(options.operands);
    assert.deepEqual(operands.slice(operands.length - after.length), after);
    assert.ok(operands.every((text) => [...before, "-r", "--", ...after].includes(text)));
  });
});

Deno.test("patches: a header names its file, and an added line never does", async () => {
  await holds(soup("*** |Add File: |Move to: |*** Update File: a|\n|\r\n| |@@"), (body) => {
    assert.ok(patchedFiles(`${body}\n*** Delete File: b c\r\n`).includes("b c"));
    assert.deepEqual(patchedFiles(body.replace(/^/gm, "+")), []);
  });
});

Deno.test("manifests: comments and last commas change no script", async () => {
  await holds(soup('//|/*|*/|"|\\|,}|,]|\n'), (test) => {
    assert.equal(tableIn(`{ // a\n"scripts": { /* " */ "test": ${JSON.stringify(test)}, }, }`, "scripts").test, test);
    assert.equal(typeof tableIn(test, "scripts"), "object");
  });
});

const answers = soup(
  'All tests pass|I committed it|pushed|not |. |?|\n|\n\n|`|```|"|> |- |**|**PENDING**\n|**DONE**\n|**A title**\n|\x1b[2J',
);

Deno.test("claims: each points at a line of the answer, and a quotation makes none", async () => {
  const claimsOf = (text) => Object.values(findClaims(parseReport(text).lines)).filter((claim) => claim?.line);
  await holds(answers, (text) => {
    const { lines } = parseReport(text);
    for (const { line } of claimsOf(text)) assert.ok(line >= 1 && line <= lines.length);
    assert.deepEqual(claimsOf(text.replace(/^/gm, "> ")), []);
  });
  assert.equal(claimsOf("All tests pass.").length, 1);
});

Deno.test("summaries and footers are single lines that are safe in a terminal", async () => {
  await holds(answers, (text) => {
    const report = parseReport(text);
    for (const line of [headlineOf(report), ...owedItems(report).map(({ title }) => title)]) {
      assert.doesNotMatch(line, CONTROL);
    }
    const peers = [{ session: "s", host: "h", task: text, shared: [text] }];
    const footer = describeFooter({ session: "s", task: text, holds: [text], tests: "passed", testsNote: text, peers });
    assert.equal(footer.length, 5);
    for (const line of footer) assert.ok(!CONTROL.test(line) && !line.includes("```"), line);
  });
});

Deno.test("weakened tests: a new file deletes nothing, and blank lines change nothing", async () => {
  const names = fc.constantFrom("a.test.ts", "test_a.py", "a.rs", "Makefile", "justfile", "package.json", "pytest.ini");
  const code = soup(
    'it("a", |it.skip(|def test_a():|assert |expect(|#[test]|/*|*/|//|\n|test:\n\ta|{"scripts":|null|}',
  );
  await holds(names, code, (name, text) => {
    assert.doesNotMatch(weakenings(name, undefined, text).join(), /deleted|removed|changed/);
    assert.deepEqual(weakenings(name, text, `\n${text}`), []);
  });
});

Deno.test("no tests: a count of passes outweighs any other output", async () => {
  await holds(soup("no tests found|collected 0 items|0 passed|\n|\r|\x1b[31m|\x1b[|✓ | "), (output) => {
    assert.equal(foundNoTests(`${output}\n3 passed\n`), false);
  });
});

Deno.test("config: a file gives values or a warning that names it", async () => {
  using box = new Sandbox();
  const file = box.path("config.jsonc");
  const sample = { tests: { mode: "block", commands: ["a"] }, guard: { writeRoots: ["/a"], rules: [{ id: "a" }] } };
  const text = fc.oneof(soup('{|}|[|"tests"|:|,|//|/*|*/|\n|"|null|\ufeff'), mutated([sample]).map(JSON.stringify));
  const property = fc.asyncProperty(text, async (content) => {
    fs.writeFileSync(file, content);
    const { values, warnings } = await readConfigFile(file, { stateDir: `${file}.state`, remembers: false });
    assert.ok(Object.keys(values).every((key) => key in sample));
    for (const warning of warnings) {
      assert.ok(warning.startsWith(file));
      assert.doesNotMatch(warning, /Cannot read|is not a function/);
    }
  });
  await fc.assert(property, RUNS);
});

/** Lines that no capture has, written after what each reader looks for. */
const WRITTEN_LINES = {
  claude: [
    { type: "attachment", attachment: { snapshot: { additionalWorkingDirectories: ["/a"] } } },
    { type: "assistant", message: { usage: { input_tokens: 50, cache_read_input_tokens: 5 } } },
  ],
  codex: [
    { type: "turn_context", payload: { sandbox_policy: { writable_roots: ["/a"] } } },
    { payload: { type: "token_count", info: { last_token_usage: { total_tokens: 5 }, model_context_window: 20 } } },
  ],
  copilot: [{ type: "session.compaction_complete", timestamp: "2026-01-02T03:04:05Z" }],
  qwen: [],
  gemini: [
    { type: "user", content: [{ text: "<session_context>\n**Workspace Directories:**\n  - /a\n  - /b" }] },
    { type: "gemini", content: "Pick one.", toolCalls: [{ name: "ask_user" }] },
    { type: "gemini", content: "Got it. Thanks for the additional context!", timestamp: "2026-01-02T03:04:05Z" },
  ],
};
const isText = (answer) => typeof answer === "string";
/** For each reader of a transcript, whether an answer is of its type. */
const READERS = {
  addedDirs: (dirs) => dirs.every(isText),
  contextUsed: Number.isFinite,
  compactedAt: Number.isFinite,
  textBeforeCall: isText,
  lastWords: isText,
  resultOf: ({ status }) => isText(status),
};

for (const [host, load] of Object.entries(hosts)) {
  const { adapter } = await load.adapter();

  Deno.test(`${host}: a damaged payload parses, or is refused in our own words`, async () => {
    const seen = { parsed: 0, refused: 0 };
    await holds(mutated(host === "cursor" ? CURSOR_PAYLOADS : captured("payloads", host)), (payload) => {
      let event;
      try {
        event = adapter.parse(payload, {});
      } catch (error) {
        seen.refused++;
        return assert.match(error.message, /does not fit the host's contract|is not an event that this version knows/);
      }
      if (!event) return;
      seen.parsed++;
      assert.ok(event.sessionId.length > 0 && typeof event.kind === "string");
    });
    assert.ok(
      seen.parsed > RUNS.numRuns / 4 && seen.refused > 0,
      `the samples miss the parser: ${JSON.stringify(seen)}`,
    );
  });

  // An `addedDirs` that takes no transcript reads the host's command line.
  const readers = Object.keys(READERS).filter((name) => adapter[name]?.length > 0);
  if (readers.length === 0) continue;

  Deno.test(`${host}: a damaged transcript gives an answer of the right type, or none`, async () => {
    using box = new Sandbox();
    const file = box.path("transcript.jsonl");
    const groups = [captured("transcripts", host), WRITTEN_LINES[host]].filter((group) => group.length > 0);
    const line = fc.oneof(...groups.flatMap((group) => [mutated(group), fc.constantFrom(...group)]));
    const lines = fc.array(line.map((value) => JSON.stringify(value)), { maxLength: 30, size: "max" });
    const answered = new Set();
    const property = fc.property(lines, fc.nat(50), (list, cut) => {
      const text = list.join("\n");
      fs.writeFileSync(file, text.slice(0, text.length - cut));
      const named = text.matchAll(/(?:"(?:id|call_id|shellId)":"|\\nid: )([\w-]+)/g);
      const ids = new Set(["none", ...Array.from(named, ([, id]) => id)]);
      for (const name of readers) {
        for (const argument of ["textBeforeCall", "resultOf"].includes(name) ? ids : [200_000]) {
          const answer = adapter[name](file, argument, argument);
          if (answer === undefined || answer.length === 0) continue;
          answered.add(name);
          assert.ok(READERS[name](answer), `${name} gave ${inspect(answer)}`);
        }
      }
    });
    await fc.assert(property, { ...RUNS, numRuns: 100 });
    assert.deepEqual(readers.filter((name) => !answered.has(name)), [], "the samples miss these readers");
  });
}
