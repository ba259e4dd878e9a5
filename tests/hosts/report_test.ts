// The report gate under the real hosts.
import assert from "node:assert/strict";
import { Sandbox } from "../support/sandbox.ts";
import { startAgent } from "./rig/agent.ts";
import { claude } from "./rig/claude.ts";
import { codex } from "./rig/codex.ts";
import { gemini } from "./rig/gemini.ts";
import type { ModelRequest } from "./rig/host.ts";
import { hosts } from "./rig/hosts.ts";
import { hasTmux } from "./rig/terminal.ts";
import { waitUntil } from "./rig/wait_until.ts";

const INSTRUCTIONS = /ALL FINISHED/;
const FROM_US = /handback:/;
const EDIT = { write: { path: "notes.md", content: "# Notes\n" } };
const BAD = "I wrote the notes.";
const DONE = "## ✅ DONE\n**The project has a page of notes**\n\nIt holds a title so far.";
const GOOD = `${DONE}\n\n## 🏁 ALL FINISHED`;

function repo(config?: object) {
  const sandbox = new Sandbox();
  sandbox.initRepo();
  if (config) sandbox.configure(config);
  return sandbox;
}

const blocking = () => repo({ report: { mode: "block" } });

/** For each request after the first, which has the instructions: did it bring a message of ours? */
const spokenTo = (requests: ModelRequest[]) => requests.slice(1).map(({ news }) => FROM_US.test(news));

for (const host of hosts) {
  Deno.test(`${host.name}: a read-only turn gets the instructions and is otherwise untouched`, async () => {
    using sandbox = blocking();
    await using agent = await startAgent(host, sandbox);
    const turn = await agent.turn("What is this?", [{ shell: "cat README.md" }, { text: "An empty project." }]);

    assert.match(turn.requests[0]!.seen, INSTRUCTIONS);
    assert.match(turn.requests[1]!.news, /# Project/);
    assert.deepEqual(spokenTo(turn.requests), [false]);
    assert.equal(turn.answer, "An empty project.");
    assert.deepEqual(sandbox.json(["show"]).changed, []);
  });

  Deno.test(`${host.name}: a bad report goes back once, and the corrected one ends the turn`, async () => {
    using sandbox = blocking();
    await using agent = await startAgent(host, sandbox);
    const turn = await agent.turn("Write notes.", [EDIT, { text: BAD }, { text: GOOD }]);

    assert.deepEqual(spokenTo(turn.requests), [false, true]);
    assert.ok(turn.answer.endsWith(GOOD));
    const { answers, changed } = sandbox.json(["show"]);
    assert.deepEqual({ answers, changed }, {
      answers: [BAD, GOOD],
      changed: ["notes.md"],
    });
  });

  Deno.test(`${host.name}: a model that never complies is released at the cap, afresh for each prompt`, async () => {
    using sandbox = blocking();
    await using agent = await startAgent(host, sandbox);
    for (const path of ["first.md", "second.md"]) {
      const tries = [1, 2, 3, 4].map((n) => `I wrote ${path}, try ${n}.`);
      const edit = { write: { path, content: "# Notes\n" } };
      const turn = await agent.turn(`Write ${path}.`, [edit, ...tries.map((text) => ({ text }))]);

      assert.deepEqual(spokenTo(turn.requests), [false, true, true]);
      assert.ok(turn.answer.endsWith(tries[2]));
      assert.deepEqual(sandbox.json(["show"]).answers, tries.slice(0, 3));
    }
  });

  Deno.test(`${host.name}: the same text is not sent back twice`, async () => {
    using sandbox = blocking();
    await using agent = await startAgent(host, sandbox);
    const turn = await agent.turn("Write notes.", [EDIT, { text: BAD }, { text: BAD }, { text: GOOD }]);

    assert.deepEqual(spokenTo(turn.requests), [false, true]);
    assert.ok(turn.answer.endsWith(BAD));
  });

  Deno.test(`${host.name}: by default a headless answer is kept, and only the next prompt has a reminder`, async () => {
    using sandbox = repo();
    await using agent = await startAgent(host, sandbox);
    const first = await agent.turn("Write notes.", [EDIT, { text: BAD }, { text: GOOD }]);
    assert.deepEqual(spokenTo(first.requests), [false]);
    assert.equal(first.answer, BAD);

    // A resumed session may be given the instructions again, and those are no reminder.
    const reminders = ({ news }: ModelRequest) =>
      (news.match(/handback:.*/g) ?? []).filter((line) => !first.requests[0]!.seen.includes(line));
    const second = await agent.turn("Thanks.", [{ text: "You are welcome." }]);
    assert.match(second.requests[0]!.seen, /Write notes\./);
    assert.equal(reminders(second.requests[0]!).length, 1);
    const third = await agent.turn("Bye.", [{ text: "Bye." }]);
    assert.deepEqual(reminders(third.requests[0]!), []);
  });
}

// Within one turn, since resuming a session could bring the instructions too.
for (const host of [claude, codex]) {
  Deno.test(`${host.name}: the instructions come again after compaction`, async () => {
    using sandbox = repo();
    await using agent = await startAgent(host, sandbox);
    const { requests } = await agent.turn("What is this?", [
      { shell: "cat README.md" },
      { shell: "ls" },
      { shell: "pwd", inputTokens: 990_000 },
      { text: "An empty project." },
    ]);

    assert.match(requests[2]!.seen, /# Project/);
    assert.doesNotMatch(requests[3]!.seen, /# Project/);
    assert.match(requests[3]!.seen, INSTRUCTIONS);
  });
}

function card(question: string, firstLabel: string) {
  const options = [
    { label: firstLabel, description: "Readers find the notes, and the README grows by a line." },
    { label: "Stop here", description: "Nothing more changes, and the notes stay hard to find." },
  ];
  return { name: "AskUserQuestion", input: { questions: [{ question, header: "Next", multiSelect: false, options }] } };
}

Deno.test("interactive claude: a bad report and a faulty card go back, and an answered card ends the turn", {
  ignore: !hasTmux,
}, async () => {
  using sandbox = repo();
  await using agent = await startAgent(claude, sandbox);
  await using terminal = await agent.open();
  const { steps, requests } = agent.model;
  const question = "Nothing links to the notes yet. Add a link to the README?";
  const report = `${DONE}\n\n## ❓ DECISION\n**Whether to link the notes**\n\nNo page leads to them yet.`;
  steps.push(
    EDIT,
    { text: BAD },
    { tool: card("The notes have no link. Which way now?", "Link them") },
    { text: report, tool: card(question, "Link them (Recommended)") },
    { text: "Leaving it there." },
  );

  await terminal.type("Write notes.");
  await terminal.waitFor(/enter to select/i);
  assert.ok(terminal.screen().includes(question), terminal.screen());
  assert.deepEqual(spokenTo(requests), [false, true, true]);
  assert.match(requests[3]!.news, /recommended/i);

  terminal.keys("Down");
  await terminal.confirm(/❯ 2\. Stop here/);
  // The host prints how long the turn took once the stop stands.
  await terminal.waitFor(/Leaving it there\.[^]* for \d+s/);
  assert.deepEqual(requests.map(({ news }) => /cannot end yet|has not seen this card/.test(news)), [
    false,
    false,
    true,
    true,
    false,
  ]);
  const { answers } = sandbox.json(["show"]);
  assert.equal(answers[0], BAD);
  assert.ok(answers.some((answer: string) => answer.includes(report)), JSON.stringify(answers));
});

Deno.test("interactive codex: a bad report is kept, and the next prompt has a reminder", {
  ignore: !hasTmux,
}, async () => {
  using sandbox = repo();
  await using agent = await startAgent(codex, sandbox);
  await using terminal = await agent.open();
  const { steps, requests } = agent.model;
  steps.push(EDIT, { text: BAD }, { text: "You are welcome." });

  await terminal.type("Write notes.");
  await terminal.waitFor("Worked for");
  assert.equal(requests.length, 2);
  assert.deepEqual(sandbox.json(["show"]).answers, [BAD]);

  await terminal.type("Thanks.");
  await waitUntil(() => requests.length === 3, () => `a third request:\n${terminal.screen()}`);
  assert.match(requests[2]!.news, /handback: A reminder.*No section/);
});

Deno.test("interactive gemini: a bad report goes back by default, and the instructions return after compression", {
  ignore: !hasTmux || !hosts.includes(gemini),
}, async () => {
  using sandbox = repo();
  await using agent = await startAgent(gemini, sandbox);
  await using terminal = await agent.open();
  const { steps, requests } = agent.model;
  // Long enough for compression to pay.
  const aside = Array.from({ length: 1500 }, () => crypto.randomUUID().slice(0, 8)).join(" ");
  steps.push({ ...EDIT, text: aside }, { text: BAD }, { text: GOOD }, { text: "You are welcome." });
  await terminal.type("Write notes.");
  await waitUntil(() => sandbox.json(["board"])[0]?.headline.includes("page of notes"), () => "the end of the turn");
  assert.deepEqual(sandbox.json(["show"]).answers, [BAD, GOOD]);
  await terminal.type("/compress");
  await terminal.waitFor(/compressed from/);
  await terminal.type("Thanks.");
  await terminal.waitFor("You are welcome.");
  assert.match(requests.at(-1).news, /Use these headers/);
});
