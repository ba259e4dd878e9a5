import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { answer, becomes, DECISION, itemLike } from "../support/answers.ts";
import { binary, Sandbox } from "../support/sandbox.ts";
import { startAgent } from "./rig/agent.ts";
import { claude } from "./rig/claude.ts";
import { hosts } from "./rig/hosts.ts";
import { opencode, opencode2 } from "./rig/opencode.ts";
import { codexOnSharedServer } from "./rig/shared_server.ts";
import { hasTmux, openTerminal, tmux } from "./rig/terminal.ts";
import { waitUntil } from "./rig/wait_until.ts";

const needsTmux = { ignore: !hasTmux || process.platform !== "linux" };
const AWKWARD = `Say "it's" $(id) C-c Enter;\n\x1b[201~second line \\`;

function newSandbox() {
  const box = new Sandbox();
  box.initRepo();
  box.configure({ report: { mode: "off" }, footer: "off" });
  return box;
}

async function delivered(...args) {
  const result = await answer(...args);
  assert.deepEqual([result.delivered, result.status], [true, 0], result.why);
}

async function heard(agent, pattern) {
  const all = () => agent.model.requests.map(({ news }) => news).join("\n");
  await waitUntil(() => pattern.test(all()), () => `${pattern} in:\n${all().slice(-2000)}`);
}

const answerable = {
  claude: () => ({ ...claude, [Symbol.dispose]() {} }),
  codex: (box) => codexOnSharedServer(box, 'sandbox_mode="read-only"', 'approval_policy="on-request"'),
  opencode: () => ({ ...opencode, [Symbol.dispose]() {} }),
  opencode2: () => ({ ...opencode2, [Symbol.dispose]() {} }),
};

for (const [name, hostIn] of Object.entries(answerable)) {
  Deno.test(
    `interactive ${name}: permissions, a decision and a prompt, by command and from the board`,
    { ignore: needsTmux.ignore || !hosts.some((host) => host.name === name) },
    async () => {
      using box = newSandbox();
      using host = hostIn(box);
      await using agent = await startAgent(host, box);
      await using terminal = await agent.open(host.asking);
      const asks = (file) => host.asking.reply(`touch ${file}`);
      const made = () => fs.readdirSync(box.project).filter((file) => file.endsWith(".txt")).sort();
      const files = ["a", "b", "c", "d", "e"].map((letter) => `${letter}.txt`);
      agent.model.steps.push(...files.map(asks), { text: DECISION }, { text: DECISION.replace("database", "cache") }, {
        text: "One.",
      }, {
        text: "Two.",
      }, { text: "Three." });
      await terminal.type("Make the files.");

      await itemLike(box, /a\.txt/);
      await terminal.waitFor(host.asking.dialog);
      assert.match((await answer(box, "reply", "project", "yes")).why, /dialog is open/);
      await delivered(box, "approve", "project");
      await itemLike(box, /b\.txt/);
      await delivered(box, "deny", "project", "Not that one");
      await heard(agent, /Not that one/);

      // The board shows one request, and the terminal answers it first.
      await itemLike(box, /c\.txt/);
      const env = { ...box.env, PATH: `${box.env.PATH}:${process.env.PATH}` };
      await using board = openTerminal(box, { argv: [binary, "board", "--watch"], env, cwd: box.home });
      const onBoard = async (shows, open, ...keys) => {
        await board.waitFor(shows);
        board.keys(open);
        await board.waitFor("tab next");
        await keys.shift()?.();
        board.keys(...keys);
      };
      await onBoard(/Allow.*c\.txt/, "a", async () => {
        await terminal.waitFor(/touch c\.txt[^]*(?:1\. Yes|Allow once)/);
        await waitUntil(async () => {
          if (made().length < 2) terminal.keys("Enter");
          await new Promise((resolve) => setTimeout(resolve, 1000));
          return made().length === 2;
        }, terminal.screen);
        await itemLike(box, /d\.txt/);
      }, "y");
      await board.waitFor("Not delivered. That request has been answered");
      await onBoard(/Allow.*d\.txt/, "a", undefined, "n");
      await board.waitFor(/Delivered/);
      await onBoard(/Allow.*e\.txt/, "a", undefined, "y");

      assert.deepEqual((await itemLike(box, /Which database/)).options, [
        "Postgres (recommended): one more service.",
        "SQLite: one file.",
      ]);
      assert.deepEqual(made(), ["a.txt", "c.txt", "e.txt"]);
      await delivered(box, "reply", "project", "2");
      await heard(agent, /Option 2: SQLite/);
      await becomes(box, "done");
      await onBoard(/Which cache/, "r", undefined, "1", "Enter");
      await heard(agent, /Option 1: Postgres/);
      await onBoard(/One\./, "r", undefined, "Go on", "Enter");
      await terminal.waitFor("Two.");
      // A scripted turn can end before the board has seen that its own reply arrived.
      await waitUntil(() => box.json(["log"]).filter(({ kind }) => kind === "answer").length === 8, board.screen);
      await becomes(box, "done");
      await delivered(box, "reply", "project", AWKWARD);
      await heard(agent, /Say "it's" \$\(id\) C-c Enter;\n(?:\x1b|\\x1b)\[201~second line \\/);
      assert.equal(box.json(["log"]).filter(({ kind }) => kind === "answer").length, 9);
      assert.deepEqual(fs.existsSync(join(box.state, "waiting")) ? fs.readdirSync(join(box.state, "waiting")) : [], []);
    },
  );
}

Deno.test("interactive claude: a card is picked, and the guard's question is approved", needsTmux, async () => {
  using box = newSandbox();
  await using agent = await startAgent(claude, box);
  await using terminal = await agent.open();
  const options = [{ label: "Ship (Recommended)", description: "Goes live" }, {
    label: "Wait",
    description: "Nothing",
  }];
  agent.model.steps.push(
    { write: { path: "notes.md", content: "x" } },
    {
      tool: {
        name: "AskUserQuestion",
        input: { questions: [{ question: "Ship it?", header: "Next", multiSelect: false, options }] },
      },
    },
    { write: { path: "../outside.txt", content: "x" } },
    { text: "Over." },
  );
  await terminal.type("Go.");
  assert.deepEqual((await itemLike(box, /Ship it/)).options, ["Ship (Recommended)", "Wait"]);
  await delivered(box, "reply", "project", "2");
  await heard(agent, /"Wait"/);
  await itemLike(box, /outside\.txt/);
  await delivered(box, "approve", "project");
  await terminal.waitFor("Over.");
  assert.equal(box.read("../outside.txt"), "x");
});

Deno.test("interactive claude: the waiting entry does not hide a background subagent's dialog", needsTmux, async () => {
  using box = newSandbox();
  await using agent = await startAgent(claude, box);
  await using terminal = await agent.open(claude.asking);
  const input = {
    description: "Make it",
    prompt: "Make it.",
    subagent_type: "general-purpose",
    run_in_background: true,
  };
  agent.model.steps.push({ tool: { name: "Agent", input }, subagent: [{ shell: "touch a.txt" }, { text: "Made." }] }, {
    text: "Started.",
  });
  await terminal.type("Go.");
  await terminal.waitFor(claude.asking.dialog);
  await itemLike(box, /a\.txt/);
  assert.match((await answer(box, "approve", "project")).why, /background subagent/);
  await terminal.confirm(claude.asking.dialog);
  await waitUntil(() => fs.existsSync(box.path("a.txt")), terminal.screen);
});

for (const host of hosts) {
  Deno.test(
    `interactive ${host.name}: a reply is typed only into an empty input, and a code tells it to go on`,
    needsTmux,
    async () => {
      using box = newSandbox();
      await using agent = await startAgent(host, box);
      await using terminal = await agent.open();
      agent.model.steps.push({ text: "First." });
      await terminal.type("Hello.");
      await terminal.waitFor("First.");
      await becomes(box, "done");
      const refused = async (why) => assert.match((await answer(box, "reply", "project", "No")).why, why);
      tmux(box, "copy-mode", "-t", terminal.pane);
      await refused(/copy mode/);
      terminal.keys("q");
      terminal.keys("-l", "half a thought");
      await terminal.waitFor("half a thought");
      await refused(/draft of yours/);
      terminal.keys("C-u");
      const outside = { shell: "echo x > ../outside.txt" };
      agent.model.steps.push(...host.guardAsks ? [] : [outside, { text: "May I?" }, outside], { text: "Last." });
      await delivered(box, "reply", "project", AWKWARD);
      await heard(agent, /Say "it's" \$\(id\) C-c Enter;\n(?:\x1b|\\x1b)\[201~second line \\/);
      if (host.guardAsks) return;
      await terminal.waitFor("May I?");
      await becomes(box, "done");
      await delivered(box, "approve", "project");
      await terminal.waitFor("Last.");
      assert.equal(box.read("../outside.txt"), "x\n");
    },
  );
}
