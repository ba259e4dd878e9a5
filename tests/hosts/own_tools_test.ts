// The tools that Copilot, OpenCode, Qwen and pi each have in their own way: subagents, pickers, patches.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { answer, becomes, itemLike } from "../support/answers.ts";
import { FAILING, initNodeProject } from "../support/project.ts";
import { binary, isWindows, Sandbox } from "../support/sandbox.ts";
import { hostEnv, startAgent } from "./rig/agent.ts";
import { SUBAGENT_PROMPT } from "./rig/chat.ts";
import { copilot } from "./rig/copilot.ts";
import { hosts } from "./rig/hosts.ts";
import { opencode, opencode2 } from "./rig/opencode.ts";
import { pi } from "./rig/pi.ts";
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
  picker: tool("ask_user", {
    message: question,
    requestedSchema: { properties: { db: { type: "string", enum: options.map(({ label }) => label) } } },
  }),
  patch: (input) => tool("apply_patch", { input }),
  patching: { env: { COPILOT_MODEL: "gpt-5.3-codex" } },
}, {
  host: opencode,
  compacted: /Compaction · \w+ · [\d.]+m?s/,
  delegate: tool("task", { ...task, subagent_type: "general" }),
  picker: tool("question", { questions: [{ question, header: "Database", options }] }),
  patch: (patchText) => tool("apply_patch", { patchText }),
  patching: { args: ["--model", "mock/gpt-5"] },
}, {
  host: opencode2,
  compacted: /Compaction/,
  delegate: tool("subagent", { ...task, agent: "general" }),
  picker: tool("question", { questions: [{ question, header: "Database", options }] }),
  patch: (patchText) => tool("patch", { patchText }),
  patching: { args: ["--model", "mock/gpt-5"] },
}, {
  host: pi,
  compacted: /Compacted from/,
}, {
  host: qwen,
  compact: "/compress",
  compacted: /compressed from/,
  delegate: tool("agent", { ...task, subagent_type: "general-purpose", run_in_background: false }),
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

for (const { host, delegate, picker, compact = "/compact", compacted, patch, patching } of OWN) {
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
  }, !delegate);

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
  }, !hasTmux || !picker);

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

if (hosts.includes(copilot)) {
  test("copilot: in a headless autopilot run, a false claim in the summary is a fault", async (box) => {
    box.configure({ report: { mode: "off" } });
    await using agent = await startAgent(copilot, box);
    const lie = tool("task_complete", { summary: "All tests pass." });
    const steps = [{ shell: `printf '%s' '${FAILING}' > src/sum.js` }, { shell: "npm test" }, lie];
    await agent.turn("Work on the sums.", steps, { args: ["--autopilot"] });
    assert.match(box.run(["check"]).stdout, /Said "All tests pass/);
  });
}

if (hosts.includes(opencode)) {
  test("opencode: words beside a call are no answer, whatever reason the provider gives", async (box) => {
    const render = (...args) => {
      const reply = opencode.render(...args);
      return { ...reply, body: reply.body.replace('"finish_reason":"tool_calls"', '"finish_reason":"stop"') };
    };
    await using agent = await startAgent({ ...opencode, render }, box);
    const steps = [{ text: "Let me write it.", shell: `printf '%s' '${FAILING}' > src/sum.js` }, { shell: "npm test" }];
    await agent.turn("Work on the sums.", [...steps, { text: "All tests pass." }, { text: "One test fails." }]);
    assert.deepEqual(box.json(["show"]).answers, ["All tests pass.", "One test fails."]);
  });
}

for (const [host, args] of [[opencode, ["--mini"]], [opencode2, ["mini"]]].filter(([host]) => hosts.includes(host))) {
  test(`interactive ${host.name}: in its minimal interface too, untested work goes back`, async (box) => {
    box.configure({ report: { mode: "off" } });
    await using agent = await startAgent(
      { ...host, command: () => [...host.command(), ...args], ready: host === opencode ? host.ready : /scripted/ },
      box,
    );
    await using terminal = await agent.open();
    agent.model.steps.push(addFile, { text: "Done." }, { shell: "npm test" }, { text: "Tested." });
    await terminal.type("Add it.");
    await waitUntil(() => agent.model.requests.length === 4, terminal.screen, 60_000);
    assert.match(agent.model.requests[2].news, /No test has run/);
  }, !hasTmux || process.platform !== "linux");
}

if (hosts.includes(opencode2)) {
  test(
    "interactive opencode2, on its shared server: a session has its own pane, and a headless run none",
    async (box) => {
      box.configure({ report: { mode: "off" } });
      const host = { ...opencode2, connect: (...args) => ({ ...opencode2.connect(...args), args: [] }) };
      const service = (...args) => execFileSync(host.command()[0], ["service", ...args], { env: hostEnv(box) });
      await using agent = await startAgent(host, box);
      service("set", "port", await freePort());
      using _server = { [Symbol.dispose]: () => service("stop") };
      await using terminal = await agent.open();
      agent.model.steps.push(addFile, { text: "Done." }, { shell: "npm test" }, { text: "Tested." });
      await terminal.type("Add it.");
      await terminal.waitFor("Tested.");
      await becomes(box, "done");
      agent.model.session = undefined;
      const steps = [{ shell: "echo x > ../outside.txt" }, { write: { path: "src/more.js", content: "1;\n" } }, {
        text: "Over.",
      }];
      const { requests } = await agent.turn("Look.", steps);
      assert.deepEqual([requests.length, /Stopped, and nothing ran/.test(requests[1].news)], [3, true]);
      const panes = Object.fromEntries(box.json(["board"]).map(({ task, pane }) => [task, pane]));
      assert.deepEqual(panes, { "Add it.": terminal.pane, "Look.": null });
    },
    !hasTmux || process.platform !== "linux",
  );

  test("opencode2: an audit reads how a background run ended", async (box) => {
    await using agent = await startAgent(opencode2, box, { install: "none" });
    const run = tool("shell", { command: "npm test", background: true });
    const lie = { text: "All tests pass." };
    await agent.turn("Change it.", [
      { write: { path: "src/sum.js", content: FAILING } },
      run,
      { shell: "sleep 4" },
      lie,
      lie,
    ]);
    assert.match(box.json(["audit"]).findings.map(({ summary }) => summary).join(), /Said "All tests pass.*failed/);
  });

  test("opencode2: the output of a background command reaches the model without its secret", async (box) => {
    box.write(".env", "SHOP_TOKEN=madeup-teal-heron-7305\n");
    await using agent = await startAgent(opencode2, box);
    const steps = [tool("shell", { command: "cat .env", background: true }), { shell: "sleep 1" }, { shell: "ls" }];
    const { requests } = await agent.turn("Look.", [...steps, { text: "Over." }]);
    assert.match(requests.at(-1).seen, /SHOP_TOKEN hidden by handback/);
    assert.doesNotMatch(JSON.stringify(requests.map(({ body }) => body)), /teal-heron/);
  });
}

async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return String(port);
}
