import assert from "node:assert/strict";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { hasTmux, openTerminal } from "../hosts/rig/terminal.ts";
import { Agent, GOOD_REPORT } from "../support/agent.ts";
import { answer } from "../support/answers.ts";
import { isWindows, launcher, Sandbox, underDeno } from "../support/sandbox.ts";
import { connect, hasSshd, silentPort } from "../support/sshd.ts";

function waiting(agent, command) {
  const request = { tool_name: "Bash", tool_input: { command } };
  agent.send("PermissionRequest", request);
  const child = agent.sandbox.start(["hook", "claude", "--wait"], { env: agent.env });
  child.stdin.end(JSON.stringify(agent.payload("PermissionRequest", request)));
  return Promise.all([text(child.stdout), once(child, "close")]).then(([json]) =>
    JSON.parse(json).hookSpecificOutput.decision
  );
}

Deno.test(
  "through a real sshd, one board shows and answers both sides",
  { ignore: !hasSshd || !hasTmux || underDeno },
  async () => {
    using near = new Sandbox();
    using far = new Sandbox();
    await using slow = await silentPort();
    await using _server = await connect(near, far, { slow: slow.port });
    near.configure({ machines: ["far"] });
    far.configure({ machines: ["far"] });
    far.initRepo();
    const [here, there] = [new Agent(near, { id: "aaaaaa" }), new Agent(far, { id: "bbbbbb" })];
    there.prompt("Write \x1b[2J it");
    there.write("it's.md", "far away\n");
    there.stop(GOOD_REPORT);
    for (const agent of [here, there]) agent.prompt("Build");
    const decisions = [waiting(here, "make near"), waiting(there, "make far")];

    for (const command of ["board", "inbox"]) {
      assert.deepEqual(near.json([command]).map(({ machine, session }) => [machine, session]), [[null, "aaaaaa"], [
        "far",
        "bbbbbb",
      ]]);
    }
    assert.match(near.run(["board", "--line"]).stdout, /^2 need you/);
    assert.match(near.run(["history"]).stdout, /claude far:bbbbbb +turn 1 [^\x1b]*$/);
    assert.deepEqual(near.json(["history", "bbbb"]).map(({ turn }) => turn), [2, 1]);
    assert.match(near.run(["diff", "far:project", "--", "it's.md"]).stdout, /^diff --git[^]*\+far away\n$/);
    assert.match(near.run(["jump", "bbbbbb"]).stdout, /^On far: .*no tmux pane/);
    assert.match(near.run(["approve", "project"]).stderr, /more than one session[^]*aaaaaa[^]*far:bbbbbb/);
    const reason = `-n "it's" $(touch pwned) \\\n;`;
    assert.equal((await answer(near, "deny", "--", "far:bbbbbb", reason)).delivered, true);
    assert.ok((await decisions[1]).message.endsWith(reason));

    near.configure({ machines: ["slow", "far"] });
    const { stdout, stderr } = near.run(["board"]);
    assert.match(stdout + stderr, /far:bbbbbb[^]*slow: no answer in 3 s/);
    decisions[1] = waiting(there, "make again");
    await using board = openTerminal(near, {
      argv: [...launcher, "board", "--watch"],
      env: near.env,
      cwd: near.project,
    });
    await board.waitFor(/make again[^]*slow: no answer/);
    board.keys("j", "v", "[");
    await board.waitFor("+far away");
    for (const [index, command] of [[1, "make again"], [0, "make near"]]) {
      board.keys(...index === 1 ? ["h"] : ["g"], "a");
      await board.waitFor(new RegExp(`${command}[^]*y approve`));
      board.keys("y");
      assert.equal((await decisions[index]).behavior, "allow");
      await board.waitFor("Delivered");
    }
  },
);

Deno.test("what a machine says is checked, and a project cannot name one", { ignore: isWindows }, () => {
  using box = new Sandbox();
  new Agent(box).prompt();
  const [row] = box.json(["board"]);
  const says = (output) => {
    box.write("../said", `Welcome!\n${output}`);
    fs.writeFileSync(join(box.bin, "ssh"), `#!/bin/sh\nexec /bin/cat '${box.path("../said")}'\n`, { mode: 0o755 });
    return box.run(["board"]);
  };
  box.write(".handback.jsonc", JSON.stringify({ machines: ["far"] }));
  assert.doesNotMatch(says(JSON.stringify([row], null, 2)).stdout, /far:/);
  box.configure({ machines: ["far"] });
  const { stdout } = says(JSON.stringify([{ ...row, task: "\x1b]0;title\x07", machine: null }], null, 2));
  assert.ok(stdout.includes("far:") && !stdout.includes("\x1b"), stdout);
  for (const wrong of [{ need: "__proto__" }, { pane: "%1; reboot" }, { since: "soon" }]) {
    const { status, stdout, stderr } = says(JSON.stringify([{ ...row, ...wrong }], null, 2));
    assert.deepEqual([status, stdout.split("\n").length, stderr], [
      0,
      3,
      "handback: far: its answer is not what handback prints.\n",
    ]);
  }
  box.configure({ machines: ["-oProxyCommand=id"] });
  assert.match(box.run(["config"]).stderr, /machines.*ssh destination/);
});
