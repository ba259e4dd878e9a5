// The tools that Copilot, OpenCode and Qwen each have in their own way: subagents, background runs, pickers, patches.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { answer, becomes, itemLike } from "../support/answers.ts";
import { FAILING, initNodeProject } from "../support/project.ts";
import { binary, isWindows, Sandbox } from "../support/sandbox.ts";
import { startAgent } from "./rig/agent.ts";
import { SUBAGENT_PROMPT } from "./rig/chat.ts";
import { copilot } from "./rig/copilot.ts";
import { hosts } from "./rig/hosts.ts";
import { opencode } from "./rig/opencode.ts";
import { qwen } from "./rig/qwen.ts";
import { hasTmux } from "./rig/terminal.ts";
import { waitUntil } from "./rig/wait_until.ts";

const addFile = { write: { path: "src/extra.js", content: "exports.extra = 1;\n" } };
const tool = (name, input) => ({ tool: { name, input } });
const task = { description: "A part", prompt: SUBAGENT_PROMPT };
const question = "Which database?";
const options = [
  { label: "Postgres (Recommended)", description: "One more service to run" },
  { label: "SQLite", description: "One file, one writer" },
];

const OWN = [{
  host: copilot,
  compacted: /Compacted|Compaction complete/i,
  delegate: tool("task", { ...task, name: "part", agent_type: "general-purpose" }),
  background: (command) => tool("bash", { command, description: "Run", mode: "async" }),
  picker: tool("ask_user", {
    message: question,
    requestedSchema: { properties: { db: { type: "string", enum: options.map(({ label }) => label) } } },
  }),
  patch: (input) => tool("apply_patch", { input }),
  patching: { env: { COPILOT_MODEL: "gpt-5.3-codex" } },
}, {
  host: opencode,
  compacted: /Compaction · /,
  delegate: tool("task", { ...task, subagent_type: "general" }),
  picker: tool("question", { questions: [{ question, header: "Database", options }] }),
  patch: (patchText) => tool("apply_patch", { patchText }),
  patching: { args: ["--model", "mock/gpt-5"] },
}, {
  host: qwen,
  compact: "/compress",
  compacted: /compressed from/,
  delegate: tool("agent", { ...task, subagent_type: "general-purpose", run_in_background: false }),
  background: (command) => tool("run_shell_command", { command, is_background: true }),
  picker: tool("ask_user_question", { questions: [{ question, header: "Database", options, multiSelect: false }] }),
}];

function test(name, run, ignore = false) {
  Deno.test(name, { ignore: ignore || isWindows }, async () => {
    using box = new Sandbox();
    initNodeProject(box);
    box.configure({ report: { mode: "off" }, tests: { mode: "block" }, footer: "off" });
    await run(box);
  });
}

for (const { host, delegate, background, picker, compact = "/compact", compacted, patch, patching } of OWN) {
  if (!hosts.includes(host)) continue;

  test(`${host.name}: a subagent is guarded, and its edit is its parent's to test`, async (box) => {
    await using agent = await startAgent(host, box);
    const subagent = [{ shell: "echo x > ../outside.txt" }, addFile, { text: "Part over." }];
    const turn = await agent.turn("Delegate.", [{ ...delegate, subagent }, { text: "Over." }, { shell: "npm test" }, {
      text: "Tested.",
    }]);
    assert.match(agent.model.subagentRequests[1].news, /Stopped, and nothing ran/);
    assert.equal(agent.model.subagentRequests.length, 3);
    assert.match(turn.requests[2].news, /No test has run on src\/extra\.js/);
    const { changed, tests } = box.json(["show"]);
    assert.deepEqual([changed, tests, box.json(["history"]).length], [["src/extra.js"], "passed", 1]);
  });

  test(`interactive ${host.name}: a picker is in the inbox until it is answered`, async (box) => {
    await using agent = await startAgent(host, box);
    await using terminal = await agent.open(host.asking);
    agent.model.steps.push(picker, { text: "Chosen." });
    await terminal.type("Ask me.");
    await itemLike(box, /Which database/);
    await terminal.waitFor("SQLite");
    if (host === opencode) assert.equal((await answer(box, "reply", "project", "2")).delivered, true);
    else await terminal.confirm(/SQLite/);
    await becomes(box, "done");
    assert.match(agent.model.requests[1].news, host === opencode ? /SQLite/ : /Postgres/);
    assert.deepEqual(box.json(["inbox"]), []);
  }, !hasTmux);

  test(`interactive ${host.name}: the instructions come again after compaction`, async (box) => {
    box.configure({ footer: "off" });
    await using agent = await startAgent(host, box);
    await using terminal = await agent.open();
    const { steps, requests } = agent.model;
    steps.push({ text: "First. ".repeat(2_000) });
    await terminal.type("Hello.");
    await terminal.waitFor("First.");
    await becomes(box, "done");
    await terminal.type(compact);
    await terminal.waitFor(compacted);
    await terminal.type("Again.");
    await waitUntil(() => /Again\./.test(requests.at(-1).news), terminal.screen);
    assert.match(requests.at(-1).seen, /ALL FINISHED/);
  }, !hasTmux);

  if (background) {
    for (const [state, content] of [["passed", "exports.sum = (a, b) => b + a;\n"], ["failed", FAILING]]) {
      test(`${host.name}: a run in the background counts as ${state} once it ends`, async (box) => {
        await using agent = await startAgent(host, box);
        const later = async () => {
          await waitUntil(() => fs.existsSync(box.path("../ran")), () => "the run's end");
          await sleep(1_500);
          return { text: "Over." };
        };
        box.write("../ran.js", 'process.on("exit", () => require("fs").writeFileSync(__dirname + "/ran", ""));');
        await agent.turn("Change it.", [
          { shell: `printf '%s' '${content}' > src/sum.js` },
          background("node --require ../ran.js --test"),
          later,
          { text: "Over now." },
        ]);
        assert.equal(box.json(["show"]).tests, state);
      });
    }
  }

  if (patch) {
    test(`${host.name}: a patch is an edit, and one that deletes .env is stopped`, async (box) => {
      box.write(".env", "KEY=1\n");
      await using agent = await startAgent(host, box);
      const patchOf = (body) => patch(`*** Begin Patch\n${body}\n*** End Patch`);
      const steps = [patchOf("*** Delete File: .env"), patchOf("*** Add File: notes.md\n+Notes"), { text: "Over." }];
      const { requests } = await agent.turn("Patch.", steps, patching);
      assert.match(requests[1].news, /Stopped, and nothing ran/);
      assert.deepEqual([box.read(".env"), box.json(["show"]).changed], ["KEY=1\n", ["notes.md"]]);
    });
  }
}

for (const entries of hosts.includes(copilot) ? [["claude"], ["claude", "copilot"]] : []) {
  test(`copilot: a failing run is failed, once, through the entries for ${entries.join(" and ")}`, async (box) => {
    fs.symlinkSync(binary, join(box.bin, "handback"));
    assert.equal(box.run(["install", "--host", "claude", "--scope", "project"]).status, 0);
    await using agent = await startAgent(copilot, box, { install: entries.includes("copilot") });
    const { requests } = await agent.turn("Work on the sums.", [
      addFile,
      { shell: `printf '%s' '${FAILING}' > src/sum.js` },
      { shell: "npm test" },
      { text: "All tests pass." },
      { text: "One test fails." },
    ]);
    assert.equal(requests[4].news.match(/cannot end yet/g).length, 1);
    const { host, tests, changed, runs } = box.json(["show"]);
    assert.deepEqual([host, tests, changed, runs.length], ["copilot", "failed", ["src/extra.js", "src/sum.js"], 1]);
  });
}
