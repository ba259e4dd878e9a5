import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { repoRoot } from "../../scripts/bun.ts";
import { hasTmux, openTerminal, tmux } from "../hosts/rig/terminal.ts";
import { waitUntil } from "../hosts/rig/wait_until.ts";
import { Agent, GOOD_REPORT } from "../support/agent.ts";
import { launcher, Sandbox } from "../support/sandbox.ts";

const OWING = `${GOOD_REPORT}\n\n## ⏳ PENDING\n**you: add the mail key**\n\nIt goes in the dashboard.`;
const inTmux = (name, fn) => Deno.test({ name, ignore: !hasTmux, fn });
const open = (box, argv = [...launcher, "board", "--watch"]) =>
  openTerminal(box, { argv, env: box.env, cwd: box.project });
const modes = (box, { pane }) =>
  tmux(box, "display", "-p", "-t", pane, "#{alternate_on}#{cursor_flag}#{wrap_flag}").trim();

function prompted(box, id, prompt) {
  const agent = new Agent(box, { id });
  agent.prompt(prompt);
  return agent;
}

Deno.test("piped, the board is whole and plain, and --watch is a usage error", () => {
  using box = new Sandbox();
  assert.match(box.run(["board"]).stdout, /^No agents yet/);
  const task = "long ".repeat(30).trim();
  prompted(box, "019b3c41-aaaa", task);
  prompted(box, "019b3c41-bbbb", "red \x1b[31m");
  const { stdout } = box.run(["board"]);
  assert.ok(stdout.includes(task) && !stdout.includes("\x1b"), stdout);
  assert.match(stdout, /019b3c41-a [^]*019b3c41-b /);
  const { status, stderr } = box.run(["board", "--watch"]);
  assert.equal(status, 2);
  assert.match(stderr, /needs a terminal/);
});

inTmux("watch follows agents; keys move, filter, show details and dismiss; it resizes and idles", async () => {
  using box = new Sandbox();
  await using term = open(box);
  await term.waitFor("No agents yet");
  prompted(box, "owing", "Send mail").stop(OWING);
  await term.waitFor(/❯.*add the mail key[^]*It goes in the dashboard/);
  const other = prompted(box, "other", "翻訳する 🎉");
  await term.waitFor("1 working");
  term.keys("Down");
  await term.waitFor(/❯.*翻訳する/);
  other.send("Elicitation", { message: "Which account?" });
  await term.waitFor(/❯.*Which account[^]*mail key/);
  term.keys("Enter");
  await term.waitFor("is in no tmux pane");

  term.keys("/", "m", "a", "i", "l", "Enter");
  await term.waitFor("/mail 1 of 2");
  assert.doesNotMatch(term.screen(), /Which account/);
  term.keys("Space");
  await term.waitFor(/Answer 1 of 1[^]*It shows on the start page/);
  term.keys("h", "d");
  await term.waitFor("Dismissed project");
  assert.deepEqual(box.json(["inbox"]).map(({ session }) => session), ["other"]);
  term.keys("Escape");
  await term.waitFor("Which account");

  tmux(box, "resize-window", "-t", term.pane, "-x", "30", "-y", "4");
  await term.waitFor(/handback ●1 ○1\s*\n.*project.*\n.*project.*\n.*\? help/);
  const written = join(box.dir, "written");
  tmux(box, "pipe-pane", "-t", term.pane, `/bin/cat > '${written}'`);
  await sleep(5600);
  assert.equal(fs.readFileSync(written, "utf8"), "", "nothing is written, even over a check of liveness");
  term.keys("k");
  await waitUntil(() => fs.statSync(written).size > 0, () => "a redraw");
  assert.doesNotMatch(fs.readFileSync(written, "utf8"), /handback/, "the header did not change");
});

inTmux("keys step through turns, show a diff, and undo only after its preview", async () => {
  using box = new Sandbox();
  box.initRepo({ "a.md": "one\n" });
  const agent = new Agent(box);
  for (const word of ["two", "three"]) {
    agent.prompt(`Say ${word}`);
    agent.write(`${word}.md`, `${word} \x1b[2J\n`);
    agent.stop(GOOD_REPORT);
  }
  await using term = open(box);
  await term.waitFor("1 done");
  term.keys("Space");
  await term.waitFor("Prompt: Say three");
  term.keys("[");
  await term.waitFor("Prompt: Say two");
  term.keys("[", "v");
  await term.waitFor(/What turn 1 changed[^]*\+two/);
  term.keys("]");
  await term.waitFor(/What turn 2 changed[^]*\+three/);
  term.keys("[", "u", "y");
  await term.waitFor(/take back turn 1[^]*delete +two\.md/);
  term.keys("n");
  await term.waitFor("space details");
  assert.ok(fs.existsSync(box.path("two.md")));
  term.keys("u");
  await term.waitFor(/take back turn 2/);
  term.keys("y");
  await term.waitFor("Restored 1 file");
  assert.deepEqual(fs.readdirSync(box.project).sort(), [".git", "a.md", "two.md"]);
  agent.prompt("Go on");
  await term.waitFor("1 working");
  term.keys("u");
  await term.waitFor("is still working");
});

inTmux("a locked, broken or missing store is a message", async () => {
  using box = new Sandbox();
  prompted(box, "first", "First task");
  const file = join(box.state, "handback.db");
  const lock = new DatabaseSync(file);
  lock.exec("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE");
  await using term = open(box);
  await term.waitFor("locked").finally(() => lock.close());
  await term.waitFor("First task");
  fs.rmSync(box.state, { recursive: true });
  await term.waitFor("The store is gone");
  fs.mkdirSync(box.state);
  fs.writeFileSync(file, "not a store ".repeat(100));
  await term.waitFor("Not up to date");
  box.expectErrors(/corrupt/);
  prompted(box, "second", "Second task");
  await term.waitFor("Second task");
});

inTmux("the terminal is restored after every exit, and during Ctrl-Z", async () => {
  using box = new Sandbox();
  await using term = open(box, ["/bin/sh", "-i"]);
  const pidFile = join(box.dir, "pid");
  const script = box.write("watch.sh", `echo $$ > '${pidFile}'\nexec '${launcher.join("' '")}' board --watch\n`);
  const until = (expected) => waitUntil(() => modes(box, term) === expected, () => `${expected}:\n${term.screen()}`);
  for (const way of ["q", "Escape", "C-c", "SIGINT", "SIGTERM", "SIGHUP", "C-z"]) {
    term.keys(`sh '${script}'`, "Enter");
    await until("100");
    if (way.startsWith("SIG")) process.kill(Number(fs.readFileSync(pidFile, "utf8")), way);
    else term.keys(way);
    await until("011");
    if (way === "C-z") {
      await term.waitFor(/Stopped|Suspended/);
      term.keys("fg", "Enter");
      await until("100");
      await term.waitFor("No agents yet");
      term.keys("q");
      await until("011");
    }
    // Only a terminal out of raw mode takes Enter for the end of a line.
    term.keys(`echo ${way}-$?`, "Enter");
    await term.waitFor(`${way}-0`);
  }
});

inTmux("a fault in the view restores the terminal before it is reported", async () => {
  using box = new Sandbox();
  const script = box.write(
    "faulty.ts",
    `import { watchBoard } from "${import.meta.resolve("../../lib/cli/board/watch.ts")}";
    const watching = watchBoard([]);
    process.stdin.prependOnceListener("data", () => Date.now = () => { throw new Error("no clock"); });
    await watching.catch((error) => console.log("reported:", error.message));
    setTimeout(() => {}, 30_000);`,
  );
  await using term = open(box, [process.execPath, "run", "-A", "--config", join(repoRoot, "deno.json"), script]);
  await term.waitFor("No agents yet");
  term.keys("j");
  await term.waitFor("reported: no clock");
  assert.equal(modes(box, term), "011");
});
