import assert from "node:assert/strict";
import { PassThrough } from "node:stream";
import * as fc from "fast-check";
import stringWidth from "string-width";
import { NEEDS } from "../../lib/features/attention/rows.ts";
import { layOut } from "../../lib/cli/board/columns.ts";
import { detailsOf } from "../../lib/cli/board/details.ts";
import { entriesOf } from "../../lib/cli/board/entries.ts";
import { shortIds } from "../../lib/store/short_ids.ts";
import { renderFrame } from "../../lib/cli/board/frame.ts";
import { onKeys } from "../../lib/cli/board/keys.ts";
import { plain, wrap } from "../../lib/cli/board/lines.ts";
import { EMPTY_VIEW, press, update } from "../../lib/cli/board/view.ts";

const row = (id, text = `About ${id}`, need = "owed") => ({
  session: id,
  host: "host",
  task: text,
  shortId: id,
  project: text,
  state: "done",
  need,
  since: new Date(0).toISOString(),
  tests: "passed",
  headline: text,
  queued: [],
  problems: [],
  items: [{ id: "1", kind: "pending", title: text, detail: `${text}\n${text}!` }],
});
const entries = (...ids) => entriesOf(ids.map((id) => row(id)));
const viewOf = (...ids) => update(EMPTY_VIEW, { entries: entries(...ids) });
const after = (view, ...keys) => keys.reduce((step, key) => press(step.view, key, { page: 2, maxScroll: 5 }), { view });

Deno.test("short ids are unique", () => {
  const ids = shortIds(["019b3c41-aa11", "019b3c41-ab22", "7c1e52d0", "x", "7c1e52d0"]);
  assert.deepEqual([...ids.values()], ["019b3c41-aa", "019b3c41-ab", "7c1e52", "x"]);
  assert.deepEqual([...shortIds(["019b3c41-5d2e-7f01-8a00-0123456789ab"]).values()], ["019b3c41-5d2e"]);
});

Deno.test("columns align by cells, and the least useful go first", () => {
  const shown = entriesOf([row("a", "日本語 🎉"), row("b", "plain text that runs on for a good while")]);
  const table = (width) => layOut(shown, width, () => "1m");
  const [first, second] = shown.map((entry) => stringWidth(plain(table(100).row(entry)).split("passed")[0]));
  assert.equal(first, second);
  const titles = (width) => plain(table(width).titles).trim().split(/ +/).join(" ");
  assert.equal(titles(Infinity), "STATE FOR PROJECT HOST ID TESTS OWED TASK HEADLINE");
  assert.equal(titles(80), "STATE FOR PROJECT TESTS TASK HEADLINE");
  assert.equal(titles(36), "FOR PROJECT HEADLINE");
  assert.equal(titles(12), "PROJECT");
});

Deno.test("wrapping keeps every word and the indent", () => {
  assert.deepEqual(wrap("  one two three", 9), ["  one two", "  three"]);
  assert.deepEqual(wrap("日本語です", 5), ["日本", "語で", "す"]);
  assert.deepEqual(wrap("", 5), [""]);
});

Deno.test("keys decode the same wherever the input is split", () => {
  const input = "j\x1b[A\x1bOB\x1b[6~\x1b[1;5C\x1b[99~\x1bd\x1b[200~dq\r\x1b[A\x1b[201~é\r";
  for (let at = 0; at <= input.length; at++) {
    const [stream, keys] = [new PassThrough(), []];
    onKeys(stream, (key) => keys.push(key));
    for (const part of [input.slice(0, at), input.slice(at)]) stream.emit("data", Buffer.from(part));
    assert.deepEqual(keys, [
      "j",
      "up",
      "down",
      "page-down",
      "right",
      { pasted: "dq\r\x1b[A" },
      "é",
      "enter",
    ]);
  }
});

Deno.test("the selection moves within bounds, follows its agent, and else keeps its place", () => {
  const view = viewOf("a", "b", "c", "d");
  const moves = [["k"], ["j"], ["page-down"], ["G", "down"], ["G", "g"]];
  assert.deepEqual(moves.map((keys) => after(view, ...keys).view.selected.at(-1)), ["a", "b", "c", "d", "a"]);
  const reading = after(view, "j", " ").view;
  assert.equal(update(reading, { entries: entries("c", "a", "b") }).selected, "host b");
  const { selected, mode } = update(reading, { entries: entries("a", "c", "d") });
  assert.deepEqual([selected, mode], ["host c", "list"]);
  assert.equal(after(reading, "G", "k").view.scroll, 4);
});

Deno.test("text that is pasted or typed into the filter is no command, and Esc undoes one thing at a time", () => {
  const view = viewOf("aa", "qd");
  assert.equal(after(view, { pasted: "d" }).action, undefined);
  const filtered = after(view, "/", "q", "d");
  assert.deepEqual([filtered.action, filtered.view.selected], [undefined, "host qd"]);
  assert.equal(after(filtered.view, "enter", "d").action, "dismiss");
  assert.equal(after(filtered.view, "z", "enter", "d").action, undefined, "nothing is selected");
  assert.equal(after(filtered.view, "enter", " ", "escape", "escape").action, undefined);
  assert.equal(after(filtered.view, "enter", " ", "escape", "escape", "escape").action, "quit");
});

Deno.test("any text, keys and size give a frame that fits, shows the selection and has no control character", async () => {
  const piece = fc.constantFrom(
    "\x1b[2J",
    "\x9b",
    "\x07",
    "\n",
    "\r",
    "\t",
    "\u202e",
    "日本語",
    "👩‍👩‍👧",
    "❤️",
    "e\u0301",
    " ",
    "word",
  );
  const text = fc.array(fc.oneof(piece, fc.string({ unit: "grapheme", maxLength: 4 })), { maxLength: 14 }).map((
    parts,
  ) => parts.join(""));
  const key = fc.oneof(
    fc.constantFrom("j", "G", " ", "/", "?", "enter", "escape", "\u202e"),
    fc.record({ pasted: text }),
  );
  const size = fc.record({ columns: fc.integer({ min: 1, max: 150 }), rows: fc.integer({ min: 1, max: 40 }) });
  const agents = fc.array(fc.tuple(text, fc.constantFrom(...NEEDS)), { minLength: 1, maxLength: 8 });
  await fc.assert(
    fc.property(agents, fc.array(key, { maxLength: 5 }), size, text, (agents, keys, size, said) => {
      const entries = entriesOf(agents.map(([text, need], index) => row(index + text, text, need)));
      const turn = {
        session: said,
        host: "host",
        cwd: said,
        prompt: said,
        outcome: "open",
        answers: [said],
        changed: [said],
      };
      const details = detailsOf(entries[0], {
        ...turn,
        laterPrompts: [],
        queued: [said],
        commits: [],
        unclear: [],
        runs: [],
        weakened: [],
        problems: [{ rule: "tests.weakened", message: said, lines: [said] }],
        stops: [],
        findings: [],
        undone: [said],
        sentBack: [[{ rule: said, message: said }]],
      });
      const { view } = after(update(EMPTY_VIEW, { entries, page: { lines: details } }), ...keys);
      const lines = renderFrame(view, size, 0).lines.map(plain);
      assert.equal(lines.length, size.rows);
      for (const line of lines) {
        assert.ok(stringWidth(line) <= size.columns, line);
        assert.doesNotMatch(line, /[\p{Cc}\u202e]/u);
      }
      if (view.mode === "list" && view.selected && size.columns > 1) {
        assert.ok(lines.some((line) => line.startsWith("❯")));
      }
    }),
    { seed: 5, numRuns: 400 },
  );
});
