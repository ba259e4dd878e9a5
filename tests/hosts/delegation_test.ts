// Work that outlives a tool call: subagents and commands that the host polls.
import assert from "node:assert/strict";
import { Sandbox } from "../support/sandbox.ts";
import { startAgent } from "./rig/agent.ts";
import { claude } from "./rig/claude.ts";
import { codex, pollCommand, startCommand } from "./rig/codex.ts";

const GOOD = "## ✅ DONE\n**The project has a page of notes**\n\n## 🏁 ALL FINISHED";
const subagent = [{ write: { path: "notes.md", content: "# Notes\n" } }, { text: "Wrote them." }];

const agentCall = { description: "Notes", prompt: "Write notes.", run_in_background: false };
const cases = [
  { host: claude, what: "a subagent's edit", steps: [{ tool: { name: "Agent", input: agentCall }, subagent }] },
  {
    host: codex,
    what: "a subagent's edit",
    steps: [
      { tool: { name: "spawn_agent", input: { task_name: "notes", message: "Write notes." } }, subagent },
      { tool: { name: "wait_agent", input: { timeout_ms: 30_000 } } },
    ],
  },
  {
    host: codex,
    what: "a polled command's edit",
    steps: [startCommand("sleep 2; echo Notes > notes.md"), pollCommand],
  },
];

for (const { host, what, steps } of cases) {
  Deno.test(`${host.name}: ${what} makes a report due from the main agent alone`, async () => {
    using sandbox = new Sandbox();
    sandbox.initRepo();
    sandbox.configure({ report: { mode: "block" } });
    await using agent = await startAgent(host, sandbox);
    const turn = await agent.turn("Get notes written.", [...steps, { text: "They are written." }, { text: GOOD }]);

    assert.match(sandbox.read("notes.md"), /Notes/);
    assert.deepEqual(agent.model.subagentRequests.slice(1).filter(({ news }) => news.includes("handback:")), []);
    assert.equal(turn.answer, GOOD);
    assert.deepEqual(sandbox.json(["show"]).answers, ["They are written.", GOOD]);
  });
}
