import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { becomes } from "../support/answers.ts";
import { initNodeProject } from "../support/project.ts";
import { binary, Sandbox } from "../support/sandbox.ts";
import { startAgent } from "./rig/agent.ts";
import { claude } from "./rig/claude.ts";
import { codex } from "./rig/codex.ts";
import { hosts } from "./rig/hosts.ts";
import { codexOnSharedServer } from "./rig/shared_server.ts";
import { hasTmux, openTerminal, tmux } from "./rig/terminal.ts";
import { waitUntil } from "./rig/wait_until.ts";

const needsTmux = { ignore: !hasTmux };

/** A reply that the model holds back until the test lets it go. */
function held(reply) {
  const { promise, resolve } = Promise.withResolvers();
  return { step: () => promise, release: () => resolve(reply) };
}

for (const host of hosts) {
  Deno.test(
    `interactive ${host.name}: working, needs-input, working, done, ended; jump finds the pane`,
    needsTmux,
    async () => {
      using sandbox = new Sandbox();
      sandbox.initRepo();
      sandbox.configure({ report: { mode: "off" } });
      await using agent = await startAgent(host, sandbox);
      await using terminal = await agent.open(host.asking);
      const [first, last] = [held(host.asking.reply("touch asked.md")), held({ text: "It is there." })];
      agent.model.steps.push(first.step, last.step);

      await terminal.type("Make the file.");
      await becomes(sandbox, "working");
      first.release();
      await becomes(sandbox, "needs-input");
      assert.match(sandbox.json(["inbox"])[0].title, /touch asked\.md/);

      // The user sits in another tmux session, and the agent's own shows another window.
      const socket = tmux(sandbox, "display-message", "-p", "#{socket_path}").trim();
      const other = tmux(
        sandbox,
        "new-window",
        "-a",
        "-t",
        tmux(sandbox, "display-message", "-p", "-t", terminal.pane, "#{window_id}").trim(),
        "-P",
        "-F",
        "#{pane_id}",
        "/bin/sleep 60",
      ).trim();
      const path = { PATH: process.env.PATH, TERM: "xterm" };
      await using desk = openTerminal(sandbox, { argv: ["/bin/sleep", "60"], env: {}, cwd: sandbox.home });
      await using _client = openTerminal(sandbox, {
        argv: ["env", "-u", "TMUX", "tmux", "-S", socket, "attach", "-t", desk.pane],
        env: path,
        cwd: sandbox.home,
      });
      const viewed = () => tmux(sandbox, "list-clients", "-F", "#{pane_id}").trim();
      await waitUntil(() => viewed() === desk.pane, () => "a client");
      assert.match(
        sandbox.run(["jump"], { env: { ...path, TMUX: `${socket},0,0`, TMUX_PANE: desk.pane } }).stdout,
        /^Jumped/,
      );
      assert.equal(viewed(), terminal.pane);
      tmux(
        sandbox,
        "detach-client",
        "-t",
        tmux(sandbox, "list-clients", "-F", "#{client_name}").trim(),
        ";",
        "kill-pane",
        "-t",
        other,
      );

      await terminal.confirm(host.asking.dialog);
      await becomes(sandbox, "working");
      last.release();
      await becomes(sandbox, "done");
      await terminal.type("/quit");
      await becomes(sandbox, "ended");
    },
  );

  Deno.test(`interactive ${host.name}: neither Esc nor a killed process leaves it working`, needsTmux, async () => {
    using sandbox = new Sandbox();
    await using agent = await startAgent(host, sandbox);
    await using terminal = await agent.open();
    const replies = [held({ text: "Late." }), held({ text: "Late." })];
    agent.model.steps.push(...replies.map(({ step }) => step));
    await terminal.type("Think.");
    await becomes(sandbox, "working");
    await waitUntil(() => agent.model.requests.length === 1, () => "the request");
    // A terminal can lag behind its server, and drops the keys until it knows of the turn.
    if (host.name === "opencode2") await terminal.waitFor("esc interrupt");
    for (const key of host.interrupt ?? ["Escape"]) {
      terminal.keys(key);
      await sleep(200);
    }
    await becomes(sandbox, "stale");
    await sleep(500);
    await terminal.type("Again.");
    await becomes(sandbox, "working");
    // A host's own files can show it working before the prompt's hook, which the kill would take too, has run.
    await waitUntil(() => agent.model.requests.length === 2, () => "the second request");
    process.kill(-terminal.pid, "SIGKILL");
    await becomes(sandbox, "stale");
    for (const { release } of replies) release();
  });
}

Deno.test("interactive claude: an alert reaches the terminal, and the card shows the evidence", needsTmux, async () => {
  using sandbox = new Sandbox();
  initNodeProject(sandbox);
  await using agent = await startAgent(claude, sandbox);
  await using terminal = await agent.open();
  const raw = sandbox.write("../raw", "");
  tmux(sandbox, "pipe-pane", "-t", terminal.pane, `/bin/cat > ${raw}`);
  const options = [{ label: "Ship (Recommended)", description: "Goes live" }, {
    label: "Stop here",
    description: "Nothing",
  }];
  agent.model.steps.push(
    { write: { path: "src/extra.js", content: "" } },
    {
      tool: {
        name: "AskUserQuestion",
        input: { questions: [{ question: "Ship it?", header: "Next", multiSelect: false, options }] },
      },
    },
  );
  await terminal.type("Add it.");
  await terminal.waitFor(/1 file changed \(src\/extra\.js\)\. Tests unverified/);
  await waitUntil(() => sandbox.read(raw).includes("]9;handback: project: needs you: Ship it?"), () => "the alert");
  assert.equal(sandbox.read(raw).split("]9;handback").length, 2);
});

Deno.test(
  "interactive codex, in its sandbox: every prompt asks for the footer, and status prints its own",
  needsTmux,
  async () => {
    using sandbox = new Sandbox();
    initNodeProject(sandbox);
    await using agent = await startAgent(codex, sandbox);
    await using exec = await startAgent(codex, sandbox);
    // The sandbox leaves temp folders writable, and this HOME lies in one.
    const noTemp = ["exclude_slash_tmp", "exclude_tmpdir_env_var"].flatMap((
      key,
    ) => ["-c", `sandbox_workspace_write.${key}=true`]);
    await using terminal = await agent.open({ permissions: ["--sandbox", "workspace-write", ...noTemp] });
    const meanwhile = async () => {
      const { requests } = await exec.turn("Another job.", [{ text: "Fine." }]);
      assert.doesNotMatch(requests[0].seen, /status --task/);
      return { shell: `${binary} status --task "Extra sums"; test -w ${sandbox.state} || echo state is read-only` };
    };
    const spawn = {
      tool: { name: "spawn_agent", input: { task_name: "look", message: "Look around.", fork_turns: "none" } },
      subagent: [{ text: "Seen." }],
    };
    const wait = { tool: { name: "wait_agent", input: { timeout_ms: 30_000 } } };
    agent.model.steps.push(
      { write: { path: "src/extra.js", content: "1\n" } },
      meanwhile,
      { text: "First answer." },
      spawn,
      wait,
      { text: "Second answer." },
    );

    await terminal.type("Add it.");
    await terminal.waitFor("First answer.");
    await becomes(sandbox, "done");
    await terminal.type("Now look around.");
    await terminal.waitFor("Second answer.");
    const { requests, subagentRequests } = agent.model;
    for (const index of [0, 3]) assert.match(requests[index].news, /status --task/);
    assert.match(requests[2].news, /Task +Extra sums.*Context +\d+% used.*Holds +src\/extra\.js.*Tests +unverified/s);
    assert.match(requests[2].news, /state is read-only/);
    assert.doesNotMatch(subagentRequests[0].seen, /status --task/);
  },
);

Deno.test("interactive codex, on its shared server: each session has its own terminal's pane and process", {
  ignore: !hasTmux || process.platform !== "linux",
}, async () => {
  using sandbox = new Sandbox();
  using host = codexOnSharedServer(sandbox);
  await using agent = await startAgent(host, sandbox);
  await using first = await agent.open();
  agent.model.steps.push({ text: "One is done." }, { text: "Two is done." });
  await first.type("The first task");
  await first.waitFor("One is done.");
  await using second = await agent.open();
  await second.type("The second task");
  await second.waitFor("Two is done.");

  const board = () =>
    Object.fromEntries(sandbox.json(["board"]).map(({ task, pane, state }) => [task, `${pane} ${state}`]));
  assert.notDeepEqual(host.servers(), []);
  process.kill(second.pid, "SIGKILL");
  const expected = { "The first task": `${first.pane} done`, "The second task": `${second.pane} ended` };
  await waitUntil(() => {
    // tmux can miss the end of a child until another one ends. It can miss this one too, so nothing waits for it.
    tmux(sandbox, "run-shell", "-b", "true");
    return isDeepStrictEqual(board(), expected);
  }, () => JSON.stringify(board()));
});
