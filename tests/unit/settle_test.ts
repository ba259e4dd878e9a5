import assert from "node:assert/strict";
import { closingQuestion } from "../../lib/features/attention/question.ts";
import { afterPrompt } from "../../lib/features/attention/settle.ts";
import { parseReport } from "../../lib/turn/answer/parse.ts";

const PENDING = { id: "1", kind: "pending", title: "you: rotate the search key", detail: "" };
const DECISION = {
  id: "2",
  kind: "decision",
  title: "Which database should the exports use?",
  detail: "1. Postgres (recommended): one more service.\n2. SQLite: one file.",
};

function assertSettles(item, settling, leaving) {
  const settles = (prompts) =>
    [prompts].flat().reduce((left, prompt) => afterPrompt(left, prompt, 1), { items: [item] }).items.length === 0;
  assert.deepEqual([settling.filter((one) => !settles(one)), leaving.filter(settles)], [[], []]);
}

Deno.test("a PENDING item leaves only when the user calls it done", () => {
  assertSettles(PENDING, [
    "done",
    "Done, go on",
    "ok, I did that",
    "I've rotated it. Now fix the typo",
    "The key is rotated",
    "rotated",
    ["Fix the typo", "I rotated the search key"],
  ], [
    "yes",
    "go on",
    "I fixed the typo",
    "I rotated the mail key",
    "I haven't rotated the key yet",
    "I'll rotate the key later",
    "Is the key rotated?",
    "Rotate the search key for me",
    ["Fix the typo", "done"],
  ]);
});

Deno.test("a DECISION leaves only when it is answered", () => {
  assertSettles(DECISION, [
    "2",
    "go with the first",
    "SQLite is enough for what we have in mind",
    ["why Postgres?", "1"],
    ["Fix the typo in the comment", "use sqlite"],
  ], [
    "why Postgres?",
    "Also fix the typo",
    "Rename the helper in the parser",
    "hmm, not sure",
    ["Fix the typo in the comment", "yes"],
  ]);
});

Deno.test("a closing question is found, and a pleasantry or a question in passing is not", () => {
  const asked = (text) => closingQuestion(parseReport(text))?.title;
  assert.equal(asked("It is in place. Want me to commit? Anything else?"), "Want me to commit?");
  assert.equal(asked("Which one?\n\n1. Red\n2. Blue"), "Which one?");
  assert.equal(asked("Soll ich die Datei löschen?"), "Soll ich die Datei löschen?");
  assert.equal(asked("I found two. Let me know which you prefer."), "Let me know which you prefer.");
  const others = [
    "Done. Is there anything else you need?",
    "Hello! How can I help you today?",
    "Done. Let me know if you want more.",
    "Why did it fail? Because the port was taken.",
    "What was wrong?\n\nThe port was taken.",
    "The pattern is `a?`",
    "It runs:\n\n```\nContinue?\n```",
  ];
  assert.deepEqual(others.filter(asked), []);
});
