import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { binary, isWindows, Sandbox } from "../support/sandbox.ts";
import { startAgent } from "./rig/agent.ts";
import { adapterOf } from "./rig/host.ts";
import { hosts } from "./rig/hosts.ts";

for (const host of hosts) {
  Deno.test(`${host.name}: a project's entries do no harm without handback, and never handle an event twice`, {
    ignore: isWindows,
  }, async () => {
    using box = new Sandbox();
    box.initRepo();
    box.configure({ report: { mode: "off" } });
    assert.equal(box.run(["install", "--host", adapterOf(host), "--scope", "project"]).status, 0);
    const script = () => [{ shell: "echo x > ../outside.txt" }, { text: "Over." }];
    {
      await using agent = await startAgent(host, box, { install: false });
      const { answer, stderr } = await agent.turn("Without.", script());
      assert.deepEqual([answer, box.read("../outside.txt")], ["Over.", "x\n"]);
      assert.doesNotMatch(stderr, /handback.*not found|hook.*(?:fail|error)/i);
      fs.symlinkSync(binary, join(box.bin, "handback"));
      assert.match((await agent.turn("With.", script())).requests[1].news, /Stopped, and nothing ran/);
    }
    await using agent = await startAgent(host, box);
    await agent.turn("With both.", script());
    assert.equal(box.json(["log"]).filter(({ kind }) => kind === "guard-stop").length, 2);
    assert.deepEqual(box.json(["show"]).laterPrompts, []);
  });
}
