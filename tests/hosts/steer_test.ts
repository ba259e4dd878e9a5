import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { Sandbox } from "../support/sandbox.ts";
import { startAgent } from "./rig/agent.ts";
import { hosts } from "./rig/hosts.ts";

for (const host of hosts) {
  Deno.test(`${host.name}: queued notes arrive once, and stop refuses the next call`, async () => {
    using box = new Sandbox();
    box.initRepo();
    await using agent = await startAgent(host, box);
    const after = (args, reply) => () => (assert.equal(box.json(args).queued, true), reply);
    const { requests, unusedSteps } = await agent.turn("Look around.", [
      after(["reply", "project", "Mind the zebra", "--queue"], { shell: "ls" }),
      after(["reply", "project", "Mind the walrus", "--queue"], { text: "I have looked." }),
      after(["stop", "project"], { shell: "touch late.txt" }),
      { text: "I have stopped." },
    ]);
    assert.deepEqual(unusedSteps, []);
    const heard = requests.map(({ news }) => news.match(/zebra|walrus|has stopped this turn/g)?.[0]);
    assert.deepEqual(heard, [undefined, "zebra", "walrus", "has stopped this turn"]);
    assert.equal(existsSync(box.path("late.txt")), false);

    let state;
    await agent.turn("Go on.", [() => (state = box.json(["board"])[0].state, { shell: "touch late.txt" }), {
      text: "Done.",
    }]);
    assert.deepEqual([state, existsSync(box.path("late.txt"))], ["working", true]);
  });
}
