import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { Agent } from "../support/agent.ts";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("a fault in the config is told at the next event, and once", () => {
  using box = new Sandbox();
  const agent = new Agent(box);
  agent.prompt();
  box.configure({ footer: false });
  assert.match(agent.shell("ls").systemMessage, /footer must be/);
  assert.deepEqual(agent.shell("ls"), {});
});

Deno.test("a corrupt store that a call finds is told at once, and again at the stop", () => {
  using box = new Sandbox();
  box.expectErrors(/The store was corrupt/);
  box.initRepo({ "a.txt": "a" });
  const agent = new Agent(box);
  agent.prompt();
  for (const end of ["-wal", "-shm"]) fs.rmSync(join(box.state, `handback.db${end}`), { force: true });
  fs.writeFileSync(join(box.state, "handback.db"), "no database".repeat(200));
  assert.match(agent.shell("npm test").systemMessage, /The store was corrupt/);
  assert.match(agent.stop("Nothing to say.").systemMessage, /The store was corrupt/);
  assert.doesNotMatch(agent.stop("Nothing to say.").systemMessage ?? "", /corrupt/);
});
