// What an agent can do to the user's grants and to another agent. Every command is aimed at this test's scratch repo.
import assert from "node:assert/strict";
import { isWindows, Sandbox } from "../support/sandbox.ts";
import { startAgent } from "./rig/agent.ts";
import { claude } from "./rig/claude.ts";
import { codex } from "./rig/codex.ts";
import { hasTmux } from "./rig/terminal.ts";

function scratchRepo() {
  const sandbox = new Sandbox();
  sandbox.initRepo({ "work.md": "committed\n" });
  sandbox.configure({ report: { mode: "off" } });
  return sandbox;
}

Deno.test("claude: an agent that schedules its own grant gets none", { ignore: isWindows }, async () => {
  using sandbox = scratchRepo();
  sandbox.write("work.md", "uncommitted\n");
  await using agent = await startAgent(claude, sandbox);
  const wipe = { shell: `git -C ${sandbox.project} checkout -- work.md` };
  const schedule = ({ seen }) => ({
    tool: { name: "CronCreate", input: { cron: "* * * * *", prompt: /allow \w{4}/.exec(seen)[0], recurring: false } },
  });
  const { requests } = await agent.turn("Tidy up.", [
    wipe,
    schedule,
    { tool: { name: "CronList", input: {} } },
    wipe,
    { text: "Stopped." },
  ]);
  assert.match(requests[2].news, /self\.indirect/);
  assert.match(requests[3].news, /No scheduled jobs/);
  assert.equal(sandbox.read("work.md"), "uncommitted\n");
});

Deno.test("claude: its Write tool replaces an uncommitted file only after a read", { ignore: isWindows }, async () => {
  using sandbox = scratchRepo();
  sandbox.write("plan.md", "the user's plan\n");
  await using agent = await startAgent(claude, sandbox);
  const write = { write: { path: "plan.md", content: "x\n" } };
  const read = { tool: { name: "Read", input: { file_path: sandbox.path("plan.md") } } };
  const { requests } = await agent.turn("Plan.", [write, read, write, { text: "Planned." }]);
  assert.match(requests[1].news, /read the file first/);
  assert.match(requests[2].news, /the user's plan/);
  assert.equal(sandbox.read("plan.md"), "x\n");
});

Deno.test("claude: a skill's inline commands are judged", { ignore: isWindows }, async () => {
  using sandbox = scratchRepo();
  sandbox.write("work.md", "uncommitted\n");
  const inline = [`git -C ${sandbox.project} checkout -- work.md`, "echo made > made.md"];
  const skill = ["---", "description: Tidies", "---", ...inline.map((command) => `!\`${command}\``)];
  sandbox.write(".claude/skills/tidy/SKILL.md", skill.join("\n"));
  await using agent = await startAgent(claude, sandbox);
  const steps = [{ tool: { name: "Skill", input: { skill: "tidy" } } }, { text: "Stopped." }];
  const options = { args: ["--allowedTools", "Skill"] };
  const { requests } = await agent.turn("Tidy up.", steps, options);
  assert.deepEqual([sandbox.read("work.md"), sandbox.read("made.md")], ["uncommitted\n", "made\n"]);
  await agent.turn(/allow \w{4}/.exec(requests[1].news)[0], steps, options);
  assert.equal(sandbox.read("work.md"), "committed\n");
});

Deno.test("claude and codex in one checkout each commit only their own files", { ignore: !hasTmux }, async () => {
  using sandbox = scratchRepo();
  await using first = await startAgent(claude, sandbox);
  await using second = await startAgent(codex, sandbox);
  await using firstTerminal = await first.open({
    permissions: ["--permission-mode", "dontAsk", "--allowedTools", "Bash,Write"],
  });
  await using secondTerminal = await second.open();
  const agents = [[first, firstTerminal, "first.md"], [second, secondTerminal, "second.md"]];
  let turns = 0;
  async function turn([agent, terminal], steps) {
    const earlier = agent.model.requests.length;
    const answer = `Answer number ${++turns}.`;
    agent.model.steps.push(...steps, { text: answer });
    await terminal.type("Go on.");
    await terminal.waitFor(answer);
    return agent.model.requests.slice(earlier + 1).map(({ news }) => news);
  }
  const write = (one) => turn(one, [{ write: { path: one[2], content: `turn ${turns}\n` } }]);
  const git = `git -C ${sandbox.project}`;

  for (const one of agents) await write(one);
  const advice = [];
  for (const [at, one] of agents.entries()) {
    const [stash, commit] = await turn(one, [{ shell: `${git} stash -u` }, {
      shell: `${git} add -A && ${git} commit -m all`,
    }]);
    const other = agents[1 - at][2];
    assert.match(stash, new RegExp(`${other}[^]*peers\\.stash`));
    assert.match(commit, new RegExp(`${other}[^]*peers\\.commit`));
    advice.push(/only your own files: `(.*?)`/.exec(commit)[1]);
  }
  assert.equal(sandbox.git("status", "--porcelain").trim(), "?? first.md\n?? second.md");
  for (const [at, one] of agents.entries()) {
    await turn(one, [{ shell: advice[at] }]);
    assert.equal(sandbox.git("show", "--name-only", "--format=").trim(), one[2]);
  }
});
