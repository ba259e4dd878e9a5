// Whatever is at the other end of stdin and stdout, the process ends, and a hook with 0.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { waitUntil } from "../hosts/rig/wait_until.ts";
import { Agent, GOOD_REPORT } from "../support/agent.ts";
import { isWindows, launcher, Sandbox } from "../support/sandbox.ts";
import { optionalTool } from "../support/tools.ts";

const linux = { ignore: process.platform !== "linux" };
const faultsOf = (box) => box.read(join(box.state, "faults.jsonl"));

/** A process that is still there after 20 seconds has the status null. */
async function ended(child) {
  const watchdog = setTimeout(() => child.kill("SIGKILL"), 20_000);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  clearTimeout(watchdog);
  child.stdin.destroy();
  return { status, stdout, stderr };
}

function withOpenStdin(box, args, input) {
  const child = box.start(args);
  child.stdin.on("error", () => {}).write(input);
  return ended(child);
}

function redirected(box, args, redirection, input = "") {
  const child = spawn("/bin/sh", ["-c", `exec "$@" ${redirection}`, "sh", ...launcher, ...args], {
    cwd: box.project,
    env: box.env,
  });
  child.stdin.on("error", () => {}).end(input);
  return ended(child);
}

Deno.test("with a stdin that never closes, a whole event is served and all else is given up", async () => {
  using box = new Sandbox();
  box.expectErrors(/stayed open/);
  const agent = new Agent(box);
  const outside = agent.call("Write", { file_path: box.path("../a"), content: "}".repeat(300_000) });
  const event = JSON.stringify(agent.payload("PreToolUse", outside));
  const [whole, silent, half, explain, remote, board] = await Promise.all([
    withOpenStdin(box, ["hook", "claude"], `${event}\n`),
    withOpenStdin(box, ["hook", "claude"], ""),
    withOpenStdin(box, ["hook", "claude", "--wait"], event.slice(0, 1000)),
    withOpenStdin(box, ["explain"], "ls"),
    withOpenStdin(box, ["remote"], ""),
    withOpenStdin(box, ["board"], ""),
  ]);
  assert.deepEqual([whole.status, JSON.parse(whole.stdout).hookSpecificOutput.permissionDecision], [0, "deny"]);
  for (const hook of [silent, half]) assert.deepEqual(hook, { status: 0, stdout: "{}\n", stderr: "" });
  assert.deepEqual(faultsOf(box).match(/after \d+ bytes/g).sort(), ["after 0 bytes", "after 1000 bytes"]);
  assert.deepEqual([explain.status, remote.status, board.status], [2, 2, 0]);
  for (const { stderr } of [explain, remote]) assert.match(stderr, /^handback: stdin stayed open.*\n$/);
});

const node = optionalTool("node");

Deno.test("a socket for stdin, as Node gives, is given up too", { ignore: linux.ignore || !node }, async () => {
  using box = new Sandbox();
  box.expectErrors(/stayed open/);
  const host = `const [program, ...args] = process.argv.slice(1);
    const hook = child_process.spawn(program, args, { stdio: ["pipe", "inherit", "inherit"], timeout: 15_000 });
    hook.on("exit", (status) => process.exit(status ?? 1));`;
  const child = spawn(node, ["-e", host, ...launcher, "hook", "claude"], { cwd: box.project, env: box.env });
  assert.deepEqual(await ended(child), { status: 0, stdout: "{}\n", stderr: "" });
  assert.match(faultsOf(box), /stayed open/);
});

Deno.test("lint waits for a slow writer, and says so", async () => {
  using box = new Sandbox();
  const child = box.start(["lint"]);
  assert.match(String((await once(child.stderr, "data"))[0]), /Waiting for a report on stdin/);
  child.stdin.end(GOOD_REPORT);
  assert.equal((await ended(child)).status, 0);
});

Deno.test("a stdin with no end is too large", { ignore: isWindows }, async () => {
  using box = new Sandbox();
  box.expectErrors(/larger than/);
  const endless = (...args) => redirected(box, args, "< /dev/zero");
  assert.deepEqual(await endless("hook", "claude"), { status: 0, stdout: "{}\n", stderr: "" });
  assert.match(faultsOf(box), /larger than/);
  for (const args of [["lint"], ["explain"], ["remote"], ["log", "verify", "-"]]) {
    const { status, stderr } = await endless(...args);
    assert.deepEqual([status, /too large/.test(stderr)], [2, true], stderr);
  }
});

Deno.test("a hook whose stdout is full, unread or closed still records its event", linux, async () => {
  using box = new Sandbox();
  box.expectErrors(/did not reach the host/);
  const stopOf = (id) => JSON.stringify(new Agent(box, { id }).payload("Stop", { last_assistant_message: id }));
  const pipe = box.path("../pipe");
  execFileSync("mkfifo", [pipe]);
  // Both ends stay open here, so the filler blocks once the pipe is full.
  const held = fs.openSync(pipe, "r+");
  const filler = spawn("/bin/sh", ["-c", 'exec cat /dev/zero > "$0"', pipe], { stdio: "ignore" });
  const isFull = () => /^\d+ \(cat\) S/.test(fs.readFileSync(`/proc/${filler.pid}/stat`, "utf8"));
  try {
    await waitUntil(isFull, () => "the pipe to fill");
    for (const [id, redirection] of [["full", "> /dev/full 2>&1"], ["unread", `> ${pipe}`]]) {
      assert.equal((await redirected(box, ["hook", "claude"], redirection, stopOf(id))).status, 0, id);
    }
  } finally {
    filler.kill("SIGKILL");
    await once(filler, "close");
    fs.closeSync(held);
  }
  const child = box.start(["hook", "claude"]);
  child.stdout.destroy();
  child.stdin.end(stopOf("closed"));
  assert.equal((await once(child, "close"))[0], 0);
  for (const id of ["full", "unread", "closed"]) assert.deepEqual(box.json(["show", id]).answers, [id]);
  assert.match(faultsOf(box), /^.*no space left.*\n.*nobody read stdout.*\n$/i);
});

Deno.test("a command says that its stdout is full, and is quiet when the reader has gone", linux, async () => {
  using box = new Sandbox();
  box.initRepo();
  const agent = new Agent(box);
  agent.prompt();
  agent.write("notes.md");
  agent.stop(GOOD_REPORT);
  for (const args of [["--help"], ["board"], ["show", "--json"], ["diff"], ["log", "export"], ["undo", "--yes"]]) {
    const stderr = "handback: Cannot write the output: the disk is full.\n";
    assert.deepEqual(await redirected(box, args, "> /dev/full"), { status: 1, stdout: "", stderr }, args[0]);
    assert.equal((await redirected(box, args, "> /dev/full 2>&1")).status, 1);
    const child = box.start(args);
    child.stdout.destroy();
    assert.deepEqual(await Promise.all([text(child.stderr), once(child, "close")]), ["", [0, null]], args[0]);
  }
  assert.equal((await redirected(box, ["nonsense"], "2> /dev/full")).status, 2);
});
