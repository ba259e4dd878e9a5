import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { waitUntil } from "../hosts/rig/wait_until.ts";
import { Agent, contextOf, GOOD_REPORT } from "../support/agent.ts";
import { initNodeProject } from "../support/project.ts";
import { findProgram, isWindows, Sandbox } from "../support/sandbox.ts";

const OWING = `${GOOD_REPORT}\n\n## ⏳ PENDING\n**you: add the mail key**\n\nIt goes in the dashboard.`;
const UNFINISHED = "## ▶️ IN PROGRESS\n**Moving the rest**\n\nTwo are left.";
const stateOf = (agent) => agent.sandbox.json(["board"]).find(({ session }) => session === agent.id)?.state;

function prompted(box, options = {}, prompt = "Add a greeting") {
  const agent = new Agent(box, options);
  agent.prompt(prompt);
  return agent;
}

Deno.test("an agent goes from working to needs-input to done to ended, and a blocked stop is not done", () => {
  using box = new Sandbox();
  const agent = prompted(box);
  const call = agent.call("Bash", { command: "make deploy" });
  agent.send("PreToolUse", call);
  assert.equal(stateOf(agent), "working");
  const asked = agent.send("PermissionRequest", { ...call, tool_use_id: undefined });
  assert.match(asked.terminalSequence, /^\u001b\]9;handback: project: needs you: .*make deploy\u0007$/);
  assert.deepEqual(agent.send("Notification", { notification_type: "permission_prompt" }), {}, "notified once");
  assert.deepEqual(box.json(["inbox"]).map(({ kind, detail }) => [kind, detail]), [["permission", "make deploy"]]);
  agent.shell("ls", { fields: { agent_id: "helper" } });
  agent.send("SubagentStop", { agent_id: "helper" });
  assert.equal(stateOf(agent), "needs-input", "a subagent's progress does not end its parent's wait");
  agent.finish(call);
  assert.equal(agent.stop("Deployed.").decision, "block");
  assert.equal(stateOf(agent), "working");
  assert.deepEqual(agent.stop(GOOD_REPORT), {}, "a short turn that owes nothing is not announced");
  assert.equal(stateOf(agent), "done");
  agent.send("SessionEnd");
  assert.equal(stateOf(agent), "ended");
});

Deno.test("the neediest come first", () => {
  using box = new Sandbox();
  prompted(box, { id: "working" });
  prompted(box, { id: "done" }).stop("It is in a.ts.\n\nAnything else that I can do? Just say so.");
  prompted(box, { id: "interrupted", host: "codex" }).send("Interrupt");
  assert.match(prompted(box, { id: "owing" }).stop(OWING).terminalSequence, /add the mail key/);
  assert.match(prompted(box, { id: "unfinished" }).stop(UNFINISHED).terminalSequence, /in progress/);
  prompted(box, { id: "asking" }).send("Elicitation", { message: "Which account?" });
  const board = box.json(["board"]);
  assert.deepEqual(board.map(({ session, state, owed, unfinished }) => [session, state, owed, unfinished]), [
    ["asking", "needs-input", 1, false],
    ["owing", "done", 1, false],
    ["unfinished", "done", 1, true],
    ["interrupted", "stale", 0, false],
    ["done", "done", 0, false],
    ["working", "working", 0, false],
  ]);
  assert.deepEqual([board[4].headline, board[4].task], ["It is in a.ts.", "Add a greeting"]);
  assert.equal(box.run(["board", "--line"]).stdout, "3 need you: project · 1 stale · 1 done · 1 working\n");
});

Deno.test("an item leaves when the user answers or dismisses, never for a background task", () => {
  using box = new Sandbox();
  const agent = prompted(box);
  agent.stop(OWING);
  agent.prompt("<task-notification></task-notification>");
  assert.deepEqual(agent.stop(GOOD_REPORT), {});
  agent.send("SessionEnd");
  const [{ kind, title, detail }] = box.json(["inbox"]);
  assert.deepEqual([kind, title, detail], ["pending", "you: add the mail key", "It goes in the dashboard."]);
  agent.prompt("done");
  assert.deepEqual(box.json(["inbox"]), []);
  agent.stop(OWING);
  assert.deepEqual(box.json(["inbox", "--dismiss", "sess"]), []);
});

Deno.test("a guard's code is in the inbox until it is granted", () => {
  using box = new Sandbox();
  prompted(box, { host: "codex" }).write("../outside.md");
  const [, code] = /handback allow (\w+)/.exec(box.json(["inbox"])[0].detail);
  box.run(["allow", code]);
  assert.deepEqual(box.json(["inbox"]), []);
});

Deno.test("a process that dies shows as such with no event", { ignore: isWindows }, async () => {
  using box = new Sandbox();
  const host = spawn(findProgram("sleep"), ["60"]);
  const agent = prompted(box, { env: { CLAUDE_PID: String(host.pid) } });
  assert.equal(stateOf(agent), "working");
  host.kill("SIGKILL");
  await once(host, "exit");
  assert.equal(stateOf(agent), "stale");
  assert.match(box.run(["jump"]).stdout, /no tmux pane.*cd \S*project && claude --resume session-1/);
});

Deno.test("the card carries the evidence from our own record", () => {
  using box = new Sandbox();
  initNodeProject(box);
  const agent = prompted(box);
  agent.write("src/sum.js");
  agent.shell("npm test", { exit: 1 });
  const options = [{ label: "Ship (Recommended)", description: "Live" }, { label: "Stop", description: "No" }];
  const { hookSpecificOutput } = agent.send(
    "PreToolUse",
    agent.call("AskUserQuestion", { questions: [{ question: "Ship?", options }] }),
  );
  assert.equal(hookSpecificOutput.permissionDecision, undefined);
  assert.deepEqual(hookSpecificOutput.updatedInput.questions[0].options, options);
  assert.match(
    hookSpecificOutput.updatedInput.questions[0].question,
    /^Ship\?\n.*1 file changed \(src\/sum\.js\)\. Tests failed/,
  );
  assert.equal(box.json(["inbox"])[0].kind, "decision");
});

Deno.test("the footer is asked for on every prompt, news of peers once, and status works with no store", () => {
  using box = new Sandbox();
  initNodeProject(box);
  const other = prompted(box, { id: "other" }, "Round the sums");
  other.write("src/sum.js");
  const agent = new Agent(box, { host: "codex", id: "../../mine" });
  assert.match(contextOf(agent.prompt()), /status --task[^]*Other agents.*Round the sums/);
  assert.match(contextOf(agent.prompt()), /^[^\n]*status --task[^\n]*$/);
  assert.equal(contextOf(new Agent(box, { host: "codex", id: "exec", attended: false, cwd: box.home }).prompt()), "");

  assert.match(contextOf(agent.write("src/sum.js", "mine")), /Another agent.*uncommitted changes in src\/sum\.js/);
  assert.deepEqual(agent.write("src/sum.js", "mine again"), {}, "warned once");
  agent.log({
    payload: { type: "token_count", info: { last_token_usage: { total_tokens: 50 }, model_context_window: 200 } },
  });
  assert.match(contextOf(agent.shell("handback status --task 'Fix ``` sums'")), /Before you answer.*`npm test`/);
  const status = () => box.run(["status"], { env: { CODEX_THREAD_ID: agent.id } }).stdout;
  const footer = status();
  assert.match(
    footer,
    /^Task +Fix ' sums\nContext +25% used\nHolds +src\/sum\.js\nTests +unverified.*\nOthers +claude: Round the sums \(also holds src\/sum\.js\)\n$/,
  );
  for (const suffix of ["-wal", "-shm"]) fs.rmSync(join(box.state, `handback.db${suffix}`), { force: true });
  box.write(join(box.state, "handback.db"), "cannot be opened ".repeat(100));
  assert.equal(status(), footer);
});

Deno.test("hostile text stays text, and the user's notifier gets it as arguments", { ignore: isWindows }, async () => {
  using box = new Sandbox();
  const cwd = box.path("../#(touch x)%{F}\u001b[2J");
  fs.mkdirSync(cwd);
  const script = box.write("../notify.sh", `printf '%s\\n' "$@" > "$HOME/told"; ${findProgram("sleep")} 1`);
  box.configure({ notify: { command: ["sh", script] } });
  box.write(join(cwd, ".handback.jsonc"), JSON.stringify({ notify: { command: ["sh", "-c", ": > $HOME/ran"] } }));
  const nasty = "$(touch y) '\" \u001b]0;x\u0007 \u009b31m";
  const reply = prompted(box, { cwd }, `${nasty}\nmore`).stop(`## 🔴 BROKEN\n**${nasty}**\n\n${nasty}`);
  assert.equal(reply.terminalSequence, undefined);
  for (const args of [["board"], ["board", "--json"], ["inbox"], ["jump"], ["show", "sess"], ["log"], ["status"]]) {
    const { stdout } = box.run(args, { cwd });
    assert.ok(stdout.length > 0);
    assert.doesNotMatch(stdout, /[\u001b\u0007\u009b]/, args.join(" "));
  }
  assert.doesNotMatch(box.run(["board", "--line"]).stdout, /[#%{\u001b]/);
  await waitUntil(
    () => fs.existsSync(box.path("../told")) && box.read("../told").includes("31m"),
    () => "the notifier",
  );
  assert.match(box.read("../told"), /needs you\n\$\(touch y\) '"/);
  assert.deepEqual(fs.readdirSync(box.home).filter((name) => ["x", "y", "ran"].includes(name)), []);
});

Deno.test("a dialog of Claude Code's that has no permission request still needs the user", () => {
  using box = new Sandbox();
  const agent = new Agent(box);
  const notify = () => agent.send("Notification", { notification_type: "agent_needs_input", message: "Read this" });
  agent.prompt();
  notify();
  assert.deepEqual([box.json(["board"])[0].state, box.json(["inbox"])[0].title], ["needs-input", "Read this"]);
  agent.stop("Hello.");
  notify();
  assert.equal(box.json(["board"])[0].state, "done");
});

Deno.test("Claude Code's own word that it waits is taken, with no event at all", { ignore: isWindows }, async () => {
  using box = new Sandbox();
  const agent = new Agent(box, { env: { CLAUDE_PID: String(process.pid) } });
  agent.prompt();
  box.write(`../.claude/sessions/${process.pid}.json`, JSON.stringify({ sessionId: agent.id, status: "waiting" }));
  await waitUntil(() => box.json(["board"])[0].state === "needs-input", () => "the dialog");
  assert.equal(box.json(["inbox"])[0].title, "A dialog waits for you");
});
