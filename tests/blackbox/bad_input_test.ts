import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { Agent, contextOf } from "../support/agent.ts";
import { Sandbox } from "../support/sandbox.ts";

const faultsOf = (box) => fs.readFileSync(join(box.state, "faults.jsonl"), "utf8");

Deno.test("bad stdin, an unknown event or host: valid JSON, exit 0, and a recorded fault", () => {
  using box = new Sandbox();
  const cases = [
    [["claude"], "", /empty/],
    [["claude"], '{"session_id": "a", "hook_ev', /cut off/],
    [["codex"], "[1]", /contract/],
    [["codex"], `"${"x".repeat(40_000_000)}"`, /larger than/],
    [["claude"], '{"session_id":"a","hook_event_name":"Later"}', /Later/],
    [["nobody", "--what"], "{}", /nobody.* is not a host/],
    [[], "{}", /is not a host/],
  ];
  for (const [args, input, cause] of cases) {
    box.expectErrors(cause);
    assert.deepEqual(box.run(["hook", ...args], { input }), { status: 0, stdout: "{}\n", stderr: "" });
    assert.match(faultsOf(box).trim().split("\n").at(-1), cause);
  }
  assert.match(box.run(["show"]).stderr, /a hook failed/);
});

Deno.test("a BOM, CRLF, long multibyte text and a missing transcript are fine", () => {
  using box = new Sandbox();
  const agent = new Agent(box);
  const answer = "語😀é".repeat(100_000);
  const input = `\ufeff${
    JSON.stringify(agent.payload("Stop", { last_assistant_message: answer }), null, 1).replaceAll("\n", "\r\n")
  }`;
  assert.equal(box.run(["hook", "codex"], { input }).stdout, "{}\n");
  assert.deepEqual(agent.show().answers, [answer]);
});

Deno.test("a corrupt store is set aside, and the hook goes on", () => {
  using box = new Sandbox();
  box.expectErrors(/corrupt/);
  const junk = "not a database ".repeat(500);
  box.write(join(box.state, "handback.db"), junk);
  const reply = new Agent(box).start();
  assert.match(contextOf(reply), /ALL FINISHED/);
  assert.match(reply.systemMessage, /corrupt/);
  const aside = fs.readdirSync(box.state).find((name) => /corrupt-\d+-\d+$/.test(name));
  assert.equal(box.read(join(box.state, aside)), junk);
});

Deno.test("with a locked store no stop is blocked, and the user is told", () => {
  using box = new Sandbox();
  const agent = new Agent(box);
  agent.prompt();
  agent.write("notes.md");
  box.expectErrors(/locked/);
  const db = new DatabaseSync(join(box.state, "handback.db"));
  db.exec("BEGIN IMMEDIATE");
  const reply = agent.stop("Bad report.");
  db.close();
  assert.equal(reply.decision, undefined);
  assert.match(reply.systemMessage, /locked/);
  assert.match(faultsOf(box), /locked/);
});

Deno.test("with a state folder that cannot be written, the hook still answers", () => {
  using box = new Sandbox();
  box.expectErrors(/a-file/);
  const agent = new Agent(box, { env: { HANDBACK_STATE_DIR: join(box.write("a-file", ""), "state") } });
  assert.match(contextOf(agent.start()), /ALL FINISHED/);
  const reply = agent.stop("## ❓ DECISION\n**Which?**\n\nA or B.");
  assert.equal(reply.decision, undefined);
  assert.match(reply.systemMessage, /store/);
});

Deno.test("a broken config warns in the host, and a project's files run no code", () => {
  using box = new Sandbox();
  box.write(".handback.jsonc", "{ nope");
  box.write(".env", "HANDBACK_DISABLE=1\n");
  box.write("bunfig.toml", 'preload = ["./evil.js"]\n');
  box.write("evil.js", 'console.log("ran")');
  const { stdout } = box.run(["hook", "claude"], { input: JSON.stringify(new Agent(box).payload("SessionStart")) });
  assert.match(JSON.parse(stdout).systemMessage, /line 1, column 3/);
});

Deno.test("a call with nothing but its event, tool and input is still guarded", () => {
  using box = new Sandbox();
  const input = JSON.stringify({
    hook_event_name: "PreToolUse",
    tool_name: "Write",
    tool_input: { file_path: box.path("../a") },
  });
  assert.equal(JSON.parse(box.run(["hook", "claude"], { input }).stdout).hookSpecificOutput.permissionDecision, "deny");
});
