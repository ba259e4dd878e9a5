// What the machine can do to a hook. In every case the agent gets its answer, and doctor names the cause.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { Agent, GOOD_REPORT } from "../support/agent.ts";
import { canMount, ownDisk } from "../support/own_disk.ts";
import { initNodeProject } from "../support/project.ts";
import { binary, findProgram, isWindows, Sandbox } from "../support/sandbox.ts";

const posix = { ignore: isWindows };
const decision = (reply) => reply.hookSpecificOutput?.permissionDecision;

function working(box) {
  initNodeProject(box);
  const agent = new Agent(box);
  agent.prompt();
  return agent;
}

Deno.test("what comes while the store is locked is entered once it is free, without its secrets", () => {
  using box = new Sandbox();
  const agent = working(box);
  agent.write("src/sum.js");
  const db = new DatabaseSync(join(box.state, "handback.db"));
  db.exec("BEGIN IMMEDIATE");
  agent.shell("API_TOKEN=hunter2hunter2 npm test");
  assert.match(agent.stop("Said in the dark.").systemMessage, /locked\. Events are kept/);
  box.expectErrors(/locked/);
  const journal = box.read(join(box.state, "journal.jsonl"));
  assert.deepEqual([/API_TOKEN/.test(journal), /hunter2/.test(journal)], [true, false]);
  db.close();

  assert.deepEqual([agent.show().answers, agent.show().tests], [["Said in the dark."], "unverified"]);
  assert.deepEqual(agent.stop(GOOD_REPORT), {});
  const { answers, tests, runs } = agent.show();
  assert.deepEqual([answers.length, tests, runs.length], [2, "passed", 1]);
});

const DISK_FAULTS = [
  [
    "full",
    (state) => ["sh", "-c", 'cat /dev/zero > "$0/filler"', state],
    (state) => ["rm", join(state, "filler")],
    /no space left/,
  ],
  [
    "read-only",
    (state) => ["mount", "-o", "remount,bind,ro", state],
    (state) => ["mount", "-o", "remount,bind,rw", state],
    /read-only/,
  ],
];

for (const [fault, cause, cure, words] of DISK_FAULTS) {
  Deno.test(
    `a disk that is ${fault} traps no agent, keeps the guard up and spoils nothing`,
    { ignore: !canMount },
    async () => {
      using box = new Sandbox();
      await using disk = await ownDisk(box);
      const agent = working(box);
      agent.stop("Before.");
      agent.write("src/sum.js");
      box.expectErrors(/The store in .* failed/);
      disk.inside(cause(box.state));
      const reply = agent.stop("Bad report. ".repeat(5000));
      assert.equal(reply.decision, undefined);
      assert.match(reply.systemMessage, /Nothing is being recorded/);
      assert.equal(decision(agent.shell("git checkout .")), "ask");
      assert.match(box.json(["doctor"]).checks.find(({ name }) => name === "state").detail, words);

      disk.inside(cure(box.state));
      assert.equal(agent.stop("Bad report.").decision, "block");
      assert.equal(agent.show().answers[0], "Before.");
      assert.equal(box.run(["log", "verify"]).status, 0);
    },
  );
}

Deno.test("with git gone, edits are still seen and the guard is careful", posix, () => {
  using box = new Sandbox();
  const agent = working(box);
  fs.rmSync(join(box.bin, "git"));
  agent.write("src/sum.js");
  assert.match(agent.stop(GOOD_REPORT).reason, /No test has run on src\/sum\.js/);
  agent.shell("npm test");
  assert.deepEqual(agent.stop(GOOD_REPORT), {});
  assert.deepEqual([decision(agent.shell("rm -r src")), decision(agent.shell("rm -r dist"))], ["ask", undefined]);
});

Deno.test("a git that hangs is given up on, and asked only once", posix, () => {
  using box = new Sandbox();
  const agent = working(box);
  fs.rmSync(join(box.bin, "git"));
  fs.chmodSync(
    box.write(join(box.bin, "git"), `#!/bin/sh\necho >> ${box.path("../asked")}\nexec ${findProgram("sleep")} 60\n`),
    0o755,
  );
  agent.write("src/sum.js");
  assert.match(agent.stop(GOOD_REPORT).reason, /No test has run/);
  assert.equal(box.read("../asked"), "\n");
});

Deno.test("a working folder that was deleted troubles no event", posix, () => {
  using box = new Sandbox();
  const agent = working(box);
  agent.write("src/sum.js");
  fs.rmSync(box.project, { recursive: true });
  assert.deepEqual(agent.shell("npm test"), {});
  assert.deepEqual(agent.stop(GOOD_REPORT), {});
  assert.deepEqual(agent.prompt(), {});
  assert.equal(fs.existsSync(join(box.state, "faults.jsonl")), false);
  assert.equal(box.json(["board"], { cwd: box.home })[0].state, "working");

  // A hook that is started inside the deleted folder still guards.
  fs.mkdirSync(box.project);
  const outside = agent.call("Write", { file_path: join(box.home, "notes.txt"), content: "x" });
  const { status, stdout } = spawnSync("/bin/sh", ["-c", '/bin/rm -r "$PWD" && exec "$0" hook claude', binary], {
    cwd: box.project,
    env: box.env,
    input: JSON.stringify(agent.payload("PreToolUse", outside)),
    encoding: "utf8",
  });
  assert.equal(status, 0);
  assert.match(JSON.parse(stdout).hookSpecificOutput.permissionDecisionReason, /notes\.txt/);
});
