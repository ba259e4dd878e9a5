// The hooks that wait for an answer: many at once, killed, and answered twice.
import assert from "node:assert/strict";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { mailboxOf } from "../../lib/store/mailbox.ts";
import { waitUntil } from "../hosts/rig/wait_until.ts";
import { Agent } from "../support/agent.ts";
import { answer } from "../support/answers.ts";
import { isWindows, Sandbox } from "../support/sandbox.ts";

const posix = { ignore: isWindows };
const filesOf = (box) => fs.existsSync(join(box.state, "waiting")) ? fs.readdirSync(join(box.state, "waiting")) : [];
const waits = (box, child) =>
  waitUntil(() => filesOf(box).some((name) => name.includes(`_${child.pid}_`)), () => "the hook to wait");

/** A new session with one request, whose hook is waiting. */
async function asking(box, id) {
  const agent = new Agent(box, { id });
  const request = { tool_name: "Bash", tool_input: { command: `make ${id}` } };
  const call = agent.call(request.tool_name, request.tool_input);
  agent.prompt();
  agent.send("PreToolUse", call);
  agent.send("PermissionRequest", request);
  const child = box.start(["hook", "claude", "--wait"], { env: agent.env });
  child.stdin.end(JSON.stringify(agent.payload("PermissionRequest", request)));
  const watchdog = setTimeout(() => child.kill("SIGKILL"), 40_000);
  const end = Promise.all([text(child.stdout), once(child, "close")]).then(([json, [status]]) => {
    clearTimeout(watchdog);
    return { status, decision: JSON.parse(json || "{}").hookSpecificOutput?.decision };
  });
  await waits(box, child);
  return { agent, call, child, end };
}

Deno.test("of 24 waiting hooks each gets its own answer or none, and nothing is left", posix, async () => {
  using box = new Sandbox();
  const fates = [
    async ({ agent, end }) => {
      assert.equal((await answer(box, "deny", agent.id, `Not ${agent.id}`)).delivered, true);
      assert.match((await end).decision.message, new RegExp(`Not ${agent.id}`));
    },
    async ({ agent, call, end }) => {
      agent.finish(call);
      assert.deepEqual(await end, { status: 0, decision: undefined });
    },
    async ({ agent, end }) => {
      agent.send("SessionEnd");
      assert.deepEqual(await end, { status: 0, decision: undefined });
    },
    async ({ agent, child, end }) => {
      child.kill("SIGKILL");
      await end;
      assert.match((await answer(box, "approve", agent.id)).why, /No hook is waiting/);
    },
  ];
  const requests = [];
  for (let n = 10; n < 34; n++) requests.push(await asking(box, `agent-${n}`));
  await Promise.all(requests.map((request, n) => fates[n % fates.length](request)));
  assert.deepEqual(filesOf(box), []);
  assert.equal(box.run(["log", "verify"]).status, 0);
});

Deno.test("of racing answers, just the one that the hook took is told that it was delivered", posix, async () => {
  using box = new Sandbox();
  for (let round = 0; round < 4; round++) {
    const { agent, end } = await asking(box, `agent-${round}`);
    const reasons = ["one", "two", "three", "four", "five"];
    const results = await Promise.all(reasons.map((reason) => answer(box, "deny", agent.id, `Reason ${reason}`)));
    const { message } = (await end).decision;
    assert.deepEqual(results.map(({ delivered }) => delivered), reasons.map((it) => message.includes(`Reason ${it}`)));
    for (const { why } of results) assert.doesNotMatch(why, /EEXIST|did not confirm|handback install/);
  }
  assert.deepEqual(filesOf(box), []);
});

Deno.test("an answer that comes just after the hook took another is not mistaken for that one", () => {
  using box = new Sandbox();
  const mailbox = mailboxOf(box.state, 1, "wait");
  const close = mailbox.open(0);
  const first = mailbox.put({ kind: "approve" });
  assert.deepEqual(mailbox.take(), { kind: "approve" });
  const second = mailbox.put({ kind: "deny" });
  close();
  assert.deepEqual([first.withdraw(), second.withdraw(), filesOf(box)], [false, true, []]);
});

Deno.test("the answer of a command that was killed is neither delivered later nor in the way", posix, async () => {
  using box = new Sandbox();
  const { agent, child, end } = await asking(box, "agent");
  process.kill(child.pid, "SIGSTOP");
  const sender = box.start(["approve", agent.id]);
  await waitUntil(() => filesOf(box).some((name) => name.includes(".answer")), () => "the answer");
  sender.kill("SIGKILL");
  await once(sender, "close");
  process.kill(child.pid, "SIGCONT");
  assert.equal((await answer(box, "deny", agent.id)).delivered, true);
  assert.deepEqual([(await end).decision.behavior, filesOf(box)], ["deny", []]);
});
