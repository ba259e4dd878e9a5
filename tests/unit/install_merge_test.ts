import assert from "node:assert/strict";
import * as fc from "fast-check";
import { wantedHooks } from "../../install/wanted_hooks.ts";
import { parse } from "jsonc-parser";
import { settings as codex } from "../../adapters/codex/settings.ts";
import { findHooks } from "../../install/find_hooks.ts";
import { pushItem, setKey } from "../../install/json_edit.ts";
import { movedHooks, withHooks, withoutHooks } from "../../install/merge.ts";
import { ownership } from "../../install/ownership.ts";

const COMMAND = "/bin/handback hook codex";
const isOurs = ownership("codex", ["/bin/handback"], []);
const entry = (command) => ({ type: "command", command, timeout: 30 });
const small = { ...codex, entries: (command) => ({ Stop: entry(command), PreToolUse: entry(command) }) };
const flat = { ...small, layout: "flat", required: { version: 1 }, entries: (command) => ({ stop: { command } }) };
const add = (text, host = small) =>
  withHooks(text, host, wantedHooks(host, (...flags) => [COMMAND, ...flags].join(" ")), isOurs);
const drop = (text, before = "", host = small) => withoutHooks(text, host, isOurs, before);
const read = (text) => parse(text.replace(/^\ufeff/, ""), [], { allowTrailingComma: true });

Deno.test("new lines take the file's indentation and line endings, and a comment stays on its line", () => {
  assert.equal(
    add('{\r\n\t"version": 1 // why\r\n}\r\n', flat),
    `{\n\t"version": 1, // why\n\t"hooks": {\n\t\t"stop": [\n\t\t\t{\n\t\t\t\t"command": "${COMMAND}"\n\t\t\t}\n\t\t]\n\t}\n}\n`
      .replaceAll("\n", "\r\n"),
  );
});

Deno.test("a flat host gets its required keys, and loses them with its last hook", () => {
  assert.deepEqual(read(add("{}", flat)), { version: 1, hooks: { stop: [{ command: COMMAND }] } });
  assert.equal(drop(add("{}", flat), "{}", flat), "{}");
  const shared = pushItem(add("{}", flat), ["hooks", "stop"], { command: "x" });
  assert.deepEqual(read(drop(shared, "{}", flat)), { version: 1, hooks: { stop: [{ command: "x" }] } });
});

Deno.test("an older entry is updated where it stands, and doubles and strays go", () => {
  const old = entry("/old/handback hook codex");
  const before = JSON.stringify({
    hooks: {
      Stop: [{ hooks: [entry("a"), { ...old, timeout: 5 }, entry("b")] }, { hooks: [old] }],
      PreToolUse: [{ matcher: "Bash", hooks: [old] }],
      Retired: [{ hooks: [old] }, { hooks: [entry("c")] }],
    },
  });
  assert.deepEqual(read(add(before)).hooks, {
    Stop: [{ hooks: [entry("a"), entry(COMMAND), entry("b")] }],
    PreToolUse: [{ hooks: [entry(COMMAND)] }],
    Retired: [{ hooks: [entry("c")] }],
  });
  assert.deepEqual(movedHooks(before, add(before), small, isOurs).map(({ command }) => command), ["c"]);
});

const group = fc.record({
  matcher: fc.constantFrom("Bash", ""),
  hooks: fc.array(fc.constantFrom("x", "/a/handback2 hook codex", 'echo "//,]" /* */').map(entry), { maxLength: 2 }),
}, { requiredKeys: ["hooks"] });
const groups = fc.array(group, { maxLength: 2 });
const document = fc.record({
  model: fc.string(),
  hooks: fc.record({ Stop: groups, Other: groups, PreToolUse: groups }, { requiredKeys: [] }),
  list: fc.array(fc.integer(), { maxLength: 2 }),
}, { requiredKeys: [] });

/** Any layout at all: blanks, comments and trailing commas between any two tokens. */
const messy = fc.tuple(document, fc.array(fc.nat(9), { minLength: 7, maxLength: 40 })).map(([value, dice]) => {
  let at = 0;
  const roll = () => dice[at++ % dice.length];
  const gap = () => ["", "", " ", "\n", "\n  ", "\r\n\t", ` /* c${at}, ] */`, ` // c${at}, } \n`, "", " "][roll()];
  const list = (parts) => parts.join(",") + (parts.length > 0 && roll() < 3 ? "," : "") + gap();
  const write = (v) =>
    gap() + (Array.isArray(v)
      ? `[${list(v.map(write))}]`
      : typeof v === "object"
      ? `{${
        list(Object.entries(v).map(([key, item]) => `${write(key)}:${write(item)}`))
      }}`
      : JSON.stringify(v)) +
    gap();
  return (roll() < 2 ? "\ufeff" : "") + write(value);
});
const tidy = fc.tuple(document, fc.constantFrom(0, 2, 4, "\t"), fc.constantFrom("\n", "\r\n"))
  .map(([value, indent, eol]) => `${JSON.stringify(value, null, indent)}\n`.replaceAll("\n", eol));
const options = { seed: 2, numRuns: 400 };
const unspaced = (text) => text.replace(/[ \t\r\n]/g, "");

Deno.test("in any layout, install adds only ours, moves nothing and is done the first time", async () => {
  await fc.assert(
    fc.property(fc.oneof(messy, tidy), (text) => {
      const installed = add(text);
      const expected = read(text);
      expected.hooks ??= {};
      for (const event of ["Stop", "PreToolUse"]) (expected.hooks[event] ??= []).push({ hooks: [entry(COMMAND)] });
      assert.deepEqual(read(installed), expected);
      assert.deepEqual(movedHooks(text, installed, small, isOurs), []);
      assert.equal(add(installed), installed);
      assert.equal(unspaced(drop(installed, text)), unspaced(text));
    }),
    options,
  );
});

Deno.test("without a saved copy, a tidy file still gets its bytes back", async () => {
  await fc.assert(fc.property(tidy, (text) => assert.equal(drop(add(text), text), text)), options);
});

Deno.test("after the user's edits, uninstall removes ours and nothing else", async () => {
  const edits = fc.array(fc.constantFrom("key", "group", "sibling", "comment"), { minLength: 1, maxLength: 4 });
  await fc.assert(
    fc.property(fc.oneof(messy, tidy), edits, (text, steps) => {
      let edited = add(text);
      const { path } = findHooks(edited, small).find(({ event, command }) => event === "Stop" && isOurs(command));
      for (const step of steps) {
        if (step === "key") edited = setKey(edited, [], "theme", "dark");
        if (step === "group") edited = pushItem(edited, ["hooks", "Stop"], { hooks: [entry("later")] });
        if (step === "sibling") edited = pushItem(edited, path.slice(0, -1), entry("beside"));
        if (step === "comment") edited = edited.replace(/("PreToolUse"\s*:\s*\[)/, "$1 // c0\n");
      }
      const left = drop(edited, text);
      const summary = ({ event, fields }) => ({ event, fields });
      assert.deepEqual(
        findHooks(left, small).map(summary),
        findHooks(edited, small).filter(({ command }) => !isOurs(command)).map(summary),
      );
      assert.deepEqual({ ...read(left), hooks: 0 }, { ...read(edited), hooks: 0 });
      assert.deepEqual(left.match(/\/[/*] c\d+/g), edited.match(/\/[/*] c\d+/g));
    }),
    options,
  );
});
