// The rules of answering, with scripted hosts. tests/hosts has the real ones.
import assert from "node:assert/strict";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { hasTmux, openTerminal, tmux } from "../hosts/rig/terminal.ts";
import { waitUntil } from "../hosts/rig/wait_until.ts";
import { Agent, codeIn, contextOf } from "../support/agent.ts";
import { answer, DECISION } from "../support/answers.ts";
import { isWindows, launcher, Sandbox } from "../support/sandbox.ts";

const { PATH } = process.env;

/** Sends a permission request to both entries. Returns the promise of the waiting one's JSON. */
function request(agent, tool_name, tool_input) {
  const call = agent.call(tool_name, tool_input);
  agent.send("PreToolUse", call);
  const child = agent.sandbox.start(["hook", "claude", "--wait"], { env: agent.env });
  child.stdin.end(JSON.stringify(agent.payload("PermissionRequest", { tool_name, tool_input })));
  agent.send("PermissionRequest", { tool_name, tool_input });
  const reply = Promise.all([text(child.stdout), once(child, "close")]).then(([json]) => JSON.parse(json));
  return { call, decision: reply.then(({ hookSpecificOutput }) => hookSpecificOutput?.decision) };
}

function scenario(name, play, { ignore = isWindows, ...options } = {}) {
  Deno.test(name, { ignore }, async () => {
    using box = new Sandbox();
    box.initRepo();
    const agent = new Agent(box, options);
    agent.prompt();
    await play(agent, box);
  });
}

scenario("an answer belongs to one request, and is never guessed among several", async (agent, box) => {
  const long = `echo ${"x".repeat(300)}\ntouch`;
  const first = request(agent, "Bash", { command: `${long} a` });
  const [{ id, detail }] = box.json(["inbox"]);
  assert.equal(detail, `${long} a`);
  agent.finish(first.call);
  const second = request(agent, "Bash", { command: `${long} a` });
  assert.equal(await first.decision, undefined);
  assert.match((await answer(box, "approve", "project", "--item", id)).why, /answered or replaced/);

  agent.send("PermissionRequest", { tool_name: "Bash", tool_input: { command: `${long} b` } });
  const guess = await answer(box, "approve", "project");
  assert.deepEqual([guess.status, guess.delivered], [2, false]);
  const [open, other] = box.json(["inbox"]);
  assert.match(guess.why, new RegExp(`${open.id}[^]*${other.id}`));
  assert.equal((await answer(box, "deny", "project", "Too", "long", "--item", open.id)).delivered, true);
  assert.match((await second.decision).message, /Too long/);
  assert.match((await answer(box, "approve", "project")).why, /No hook is waiting.*handback jump/);
});

scenario("an answer says what it was for, and finds it by its id or by a shared name", async (agent, box) => {
  new Agent(box, { id: "other" }).prompt();
  const first = request(agent, "Bash", { command: "make one\nmake two" });
  const { delivered, item } = await answer(box, "approve", "project");
  assert.deepEqual([delivered, item.detail, (await first.decision).behavior], [true, "make one\nmake two", "allow"]);
  agent.finish(first.call);

  const second = request(agent, "Bash", { command: "make three" });
  assert.equal((await answer(box, "approve", item.id)).delivered, false);
  assert.match(await text(box.start(["deny", box.json(["inbox"])[0].id]).stdout), /^Delivered[^]*make three/);
  assert.equal((await second.decision).behavior, "deny");
});

scenario("at a terminal the request is shown first, and a yes is for that request alone", async (agent, box) => {
  const argv = ["/bin/sh", "-c", 'while :; do "$@"; done', "sh", ...launcher, "approve", "project"];
  const seen = request(agent, "Bash", { command: "make seen" });
  await using terminal = openTerminal(box, { argv, env: box.env, cwd: box.project });
  await terminal.waitFor(/make seen[^]*Approve it\?/);
  agent.finish(seen.call);
  const unseen = request(agent, "Bash", { command: "make unseen" });
  terminal.keys("y", "Enter");
  await terminal.waitFor(/answered or replaced[^]*make unseen[^]*Approve it\?/);
  terminal.keys("n", "Enter");
  await terminal.waitFor(/Nothing was sent[^]*Approve it\?/);
  terminal.keys("y", "Enter");
  assert.deepEqual([await seen.decision, (await unseen.decision).behavior], [undefined, "allow"]);
}, { ignore: !hasTmux });

scenario("a card takes numbers or words, one answer for each question", async (agent, box) => {
  box.configure({ report: { mode: "off" } });
  const options = ["Red", "Green", "Blue"].map((label) => ({ label, description: "" }));
  const questions = [{ question: "Colours?", multiSelect: true, options }, { question: "Name?", options }];
  const { decision } = request(agent, "AskUserQuestion", { questions });
  assert.match((await answer(box, "reply", "project", "1")).why, /has 2 questions/);
  assert.match((await answer(box, "reply", "project", "4; 1")).why, /no option 4/);
  assert.equal((await answer(box, "reply", "project", "1, 3; Teal")).delivered, true);
  assert.deepEqual((await decision).updatedInput.answers, { "Colours?": "Red, Blue", "Name?": "Teal" });
});

scenario(
  "headless, the second entry leaves at once, and a code is answered for the next prompt",
  async (agent, box) => {
    assert.equal(await request(agent, "Bash", { command: "make" }).decision, undefined);
    const code = codeIn(agent.write("../outside.txt"));
    agent.stop("May I?");
    const approved = await answer(box, "approve", "project");
    assert.deepEqual([approved.status, approved.delivered], [1, false]);
    assert.match(approved.why, /allowed once, but.*no tmux pane/);
    assert.match(contextOf(agent.prompt("Go on")), new RegExp(`allowed ${code}`));
    const denied = codeIn(agent.write("../other.txt"));
    assert.match((await answer(box, "deny", "project")).why, /void/);
    assert.equal(box.run(["allow", denied]).status, 1);
  },
  { attended: false },
);

scenario("the host's own commands are refused, and so is an answer from inside an agent", async (agent, box) => {
  box.configure({ report: { mode: "off" } });
  agent.stop(DECISION);
  for (const words of ["/clear", " !rm x", "exit"]) {
    assert.match((await answer(box, "reply", "project", words)).why, /command of its own/);
  }
  new Agent(box, { id: "above", env: { CLAUDE_PID: String(process.pid) } }).prompt();
  assert.match((await answer(box, "reply", "session-1", "1")).why, /the user's to run/);
  assert.equal(box.json(["inbox"]).length, 1);
});

scenario("a question in reply leaves the item open, and an answer settles it", async (_agent, box) => {
  box.configure({ report: { mode: "off" } });
  box.write("../typed", "");
  const draw = String.raw`printf '\033[H\033[J\n────\n❯ \n────\033[A\033[3G'`;
  const input = `while ${draw}; read -r line; do echo "$line" >> ../typed; done`;
  await using pane = openTerminal(box, { argv: ["/bin/sh", "-c", input], env: { PATH }, cwd: box.project });
  await pane.waitFor("❯");
  const TMUX = `${tmux(box, "display-message", "-p", "#{socket_path}").trim()},1,0`;
  const idle = new Agent(box, { id: "idle", env: { TMUX, PATH, TMUX_PANE: pane.pane, CLAUDE_PID: String(pane.pid) } });
  idle.prompt();
  idle.stop(`${DECISION}\n\n## ⏳ PENDING\n**you: set the key**\n\nThe deploy needs it.`);
  const { id } = box.json(["inbox"]).find(({ kind }) => kind === "decision");
  async function openAfter(words) {
    const sent = answer(box, "reply", "idle", words, "--item", id);
    await waitUntil(() => box.read("../typed").includes(words), () => `${words} to be typed`);
    idle.prompt(`On "Which database?": ${words}`);
    assert.equal((await sent).delivered, true);
    idle.stop("I see.");
    return box.json(["inbox"]).map(({ kind }) => kind).sort();
  }
  assert.deepEqual(await openAfter("Why Postgres?"), ["decision", "pending"]);
  assert.deepEqual(await openAfter("SQLite then"), ["pending"]);

  // Of two replies at once, one is typed and the other is refused.
  const racing = ["first words", "second words"].map((words) => answer(box, "reply", "idle", words));
  assert.match((await Promise.race(racing)).why, /Another reply is being typed/);
  await waitUntil(() => box.read("../typed").includes("words"), () => "a reply to be typed");
  idle.prompt("Some words");
  assert.deepEqual((await Promise.all(racing)).map(({ delivered }) => delivered).sort(), [false, true]);
  assert.equal(box.read("../typed").match(/words/g).length, 1);
}, { ignore: !hasTmux || process.platform !== "linux" });

scenario(
  "nothing is typed at a shell, a suspended agent or synchronized panes; no agent types there",
  async (agent, box) => {
    const env = { ...box.env, PATH: process.env.PATH };
    await using shell = openTerminal(box, { argv: ["/bin/sh", "-i"], env, cwd: box.project });
    const fake = box.write("../fake.sh", `echo $$ > ../pid; printf '\\n────\\n❯ \\n────\\n'; exec cat > ../typed`);
    shell.keys(`sh ${fake}`, "Enter");
    await shell.waitFor("❯");
    const socket = tmux(box, "display-message", "-p", "#{socket_path}").trim();
    const place = { TMUX: `${socket},1,0`, PATH: process.env.PATH };
    const idle = new Agent(box, {
      id: "idle",
      env: { ...place, TMUX_PANE: shell.pane, CLAUDE_PID: box.read("../pid").trim() },
    });
    idle.prompt();
    const why = async () => (await answer(box, "reply", "idle", "touch x")).why;
    assert.match(await why(), /still working/);
    idle.stop("Done.");
    tmux(box, "set-option", "-w", "-t", shell.pane, "synchronize-panes", "on");
    assert.match(await why(), /synchronized/);
    tmux(box, "set-option", "-w", "-t", shell.pane, "synchronize-panes", "off");
    shell.keys("C-z");
    await shell.waitFor(/Stopped|Suspended/);
    assert.match(await why(), /not the foreground/);
    assert.equal(box.read("../typed"), "");
    assert.doesNotMatch(shell.screen(), /touch/);

    await using board = openTerminal(box, { argv: [...launcher, "board", "--watch"], env, cwd: box.project });
    await using other = openTerminal(box, { argv: ["/bin/sleep", "60"], env, cwd: box.project });
    await board.waitFor("handback");
    Object.assign(agent.env, place);
    const session = (pane) => tmux(box, "display-message", "-p", "-t", pane, "#{session_name}:").trim();
    const stopped = ({ pane }) => Boolean(agent.shell(`tmux send-keys -t ${session(pane)} y`).hookSpecificOutput);
    assert.deepEqual([shell, board, other].map(stopped), [true, true, false]);
    process.kill(Number(box.read("../pid")), "SIGKILL");
    await waitUntil(() => !stopped(shell), () => "the pane to be free");
  },
  { ignore: !hasTmux || process.platform !== "linux" },
);
