// States that a host's events do not tell, or tell wrongly.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { findProgram, Sandbox } from "../support/sandbox.ts";
import { startAgent } from "./rig/agent.ts";
import { claude } from "./rig/claude.ts";
import { codex } from "./rig/codex.ts";
import { gemini } from "./rig/gemini.ts";
import { hosts } from "./rig/hosts.ts";
import { hasTmux, openTerminal, tmux } from "./rig/terminal.ts";
import { waitUntil } from "./rig/wait_until.ts";

const refusal = (status, error) => ({ error: { status, body: { type: "error", error: { code: status, ...error } } } });
const BAD_REQUEST = refusal(400, { type: "invalid_request_error", status: "INVALID_ARGUMENT", message: "Bad thing" });

function test(name, body) {
  Deno.test(name, { ignore: !hasTmux || !hosts.some((host) => name.startsWith(`${host.name}:`)) }, async () => {
    using box = new Sandbox();
    box.initRepo();
    fs.symlinkSync(findProgram("tmux"), join(box.bin, "tmux"));
    const row = () => box.json(["board"])[0] ?? {};
    const becomes = (state, cause = null) =>
      waitUntil(() => row().state === state && row().cause === cause, () => `${state}, not ${JSON.stringify(row())}`);
    await body(box, becomes, row);
  });
}

/** A reply that the model holds back until the test lets it go. */
function held(reply) {
  const { promise, resolve } = Promise.withResolvers();
  const hold = { isAsked: false, step: () => (hold.isAsked = true, promise), release: () => resolve(reply) };
  return hold;
}

test("claude: a workflow keeps it working, and a usage limit stops it", async (box, becomes, row) => {
  await using agent = await startAgent(claude, box);
  await using terminal = await agent.open({
    permissions: ["--permission-mode", "default", "--allowedTools", "Workflow,Write"],
  });
  const inner = held({ text: "Seen." });
  const script = 'export const meta = { name: "look", description: "Look around" };\nreturn await agent("Look.");';
  agent.model.steps.push(
    { write: { path: "notes.md", content: "Notes\n" } },
    { tool: { name: "Workflow", input: { script } }, subagent: [inner.step] },
    { text: "## 🛰️ DISPATCHED\n**A look around**\n\nIt reports by itself." },
    { text: "## ✅ DONE\n**The look is over**" },
    refusal(429, { type: "rate_limit_error", message: "Slow down" }),
  );
  await terminal.type("Use a workflow.");
  await becomes("working", "background");
  inner.release();
  await becomes("done");
  assert.deepEqual([row().headline, box.json(["show"]).blocks], ["The look is over", 0]);
  await terminal.type("More.");
  await becomes("stale", "usage-limit");
  assert.match(row().headline, /Slow down/);
});

test("claude: the guard's question shows its loss", async (box, becomes, row) => {
  box.write("README.md", "Uncommitted work\n");
  await using agent = await startAgent(claude, box);
  await using terminal = await agent.open();
  agent.model.steps.push({ shell: "git checkout -- README.md" });
  await terminal.type("Tidy up.");
  await becomes("needs-input", "permission");
  assert.match(row().headline, /git checkout.*it would cost .*README\.md/);
});

test("codex: a usage limit, an API error, a blocker and a plan", async (box, becomes, row) => {
  await using agent = await startAgent(codex, box);
  await using terminal = await agent.open();
  const blocked = held({ text: "I went on." });
  agent.model.steps.push(
    refusal(429, { type: "usage_limit_reached" }),
    BAD_REQUEST,
    { tool: { name: "send_message_to_user_async", input: { message: "The key has expired." } } },
    blocked.step,
    { text: "<proposed_plan>\n1. Do it\n2. Check it\n</proposed_plan>" },
  );
  await terminal.type("One.");
  await becomes("stale", "usage-limit");
  await terminal.type("Two.");
  await becomes("stale", "api-error");
  assert.match(row().headline, /Bad thing/);
  await terminal.type("Three.");
  await waitUntil(() => blocked.isAsked, () => "the request");
  assert.deepEqual([row().state, row().headline], ["working", "The key has expired."]);
  blocked.release();
  await becomes("done");
  await terminal.waitFor("Worked for");
  await terminal.type("/plan Plan it");
  await terminal.waitFor("Implement this plan?");
  await sleep(1600);
  await becomes("needs-input", "plan");
  const [{ title, detail, options }] = box.json(["inbox"]);
  assert.deepEqual([title, detail.trim(), options], ["Implement this plan?", "1. Do it\n2. Check it", []]);
  terminal.keys("Escape");
  await becomes("done");
});

test("codex: a goal keeps it working from turn to turn, with no alert", async (box, becomes) => {
  box.configure({ notify: { command: ["sh", "-c", ": > $HOME/alerted"], afterSeconds: 0 } });
  await using agent = await startAgent(codex, box);
  await using terminal = await agent.open();
  const second = held({ text: "Late." });
  agent.model.steps.push({ text: "The first step." }, second.step);
  await terminal.type("/goal Make it fast");
  await waitUntil(() => second.isAsked, () => "the second turn");
  await becomes("working", "goal");
  assert.equal(fs.existsSync(join(box.home, "alerted")), false);
  terminal.keys("Escape");
  await becomes("stale", "interrupted");
  second.release();
});

test("codex: with --approve-for-me, a permission request needs nobody", async (box, _becomes, row) => {
  await using agent = await startAgent(codex, box);
  await using terminal = await agent.open({ permissions: ["--approve-for-me"] });
  const next = held({ text: "Done." });
  agent.model.steps.push(codex.asking.reply("touch asked.md"), next.step);
  await terminal.type("Make the file.");
  await waitUntil(() => next.isAsked, () => "the request");
  assert.match(agent.model.requests[1].news, /approval review/);
  assert.deepEqual([row().state, row().owed], ["working", 0]);
  next.release();
});

test("gemini: an API error, and the quota dialog", async (box, becomes, row) => {
  await using agent = await startAgent(gemini, box);
  await using terminal = await agent.open();
  const violations = [{ quotaId: "GenerateRequestsPerDayPerProjectPerModel" }];
  const details = [{ "@type": "type.googleapis.com/google.rpc.QuotaFailure", violations }];
  agent.model.steps.push(
    BAD_REQUEST,
    refusal(429, { status: "RESOURCE_EXHAUSTED", message: "No more today.", details }),
  );
  await terminal.type("One.");
  await becomes("stale", "api-error");
  assert.match(row().headline, /Bad thing/);
  await terminal.type("Two.");
  await becomes("needs-input", "usage-limit");
  assert.match(box.json(["inbox"])[0].title, /^Usage limit reached/);
  terminal.keys("Down");
  await terminal.waitFor(/● 2\. Stop/);
  await terminal.confirm(/2\. Stop/);
  await waitUntil(() => row().state === "stale", () => JSON.stringify(row()));
});

for (const [how, line] of [["its output in a file", '"$@" > ../out.txt'], ["CI set", 'CI=true "$@"']]) {
  test(`gemini: at a terminal but with ${how}, it is headless and is not sent back`, async (box, becomes) => {
    const command = () => ["/bin/sh", "-c", line, "sh", ...gemini.command()];
    await using agent = await startAgent({ ...gemini, command, ready: /(?:)/ }, box);
    agent.model.steps.push({ write: { path: "notes.md", content: "Notes\n" } }, { text: "No report." });
    await using _terminal = await agent.open({ args: ["Write notes."] });
    await becomes("ended");
    assert.deepEqual([agent.model.requests.length, box.json(["show"]).outcome], [2, "observed"]);
  });
}

for (const host of hosts) {
  test(`${host.name}: a headless run that the API refuses is in the inbox`, async (box) => {
    await using agent = await startAgent(host, box);
    await assert.rejects(agent.turn("One.", Array(20).fill(BAD_REQUEST)));
    const reasons = () => box.json(["inbox"]).map(({ reason }) => reason).join();
    await waitUntil(() => reasons() === "no-answer", () => JSON.stringify(box.json(["board"])));
  });
}

test("claude: under default tmux, an alert reaches the user's terminal", async (box) => {
  await using agent = await startAgent(claude, box);
  await using terminal = await agent.open();
  await using user = openTerminal(box, {
    argv: ["env", "-u", "TMUX", "tmux", "-u", "-S", join(box.dir, "tmux"), "attach", "-t", terminal.pane],
    env: { PATH: process.env.PATH, TERM: "xterm" },
    cwd: box.home,
  });
  const raw = box.write("../raw", "");
  tmux(box, "pipe-pane", "-t", user.pane, `/bin/cat > ${raw}`);
  await waitUntil(() => tmux(box, "list-clients") !== "", () => "a client");
  agent.model.steps.push({ text: "## ⏳ PENDING\n**you: add the key**\n\nIt goes in the dashboard." });
  await terminal.type("Look.");
  await user.waitFor("handback: project: needs you: you: add the key");
  assert.equal(box.read(raw).split("]9;handback: project: needs you").length, 2);
});
