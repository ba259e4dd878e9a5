import assert from "node:assert/strict";
import { FAILING, initNodeProject, PASSING } from "../support/project.ts";
import { Sandbox } from "../support/sandbox.ts";
import { startAgent } from "./rig/agent.ts";
import { hosts } from "./rig/hosts.ts";

for (const host of hosts) {
  Deno.test(`${host.name}: check, wait and evidence judge a headless run`, async () => {
    using box = new Sandbox();
    initNodeProject(box);
    box.configure({ report: { mode: "off" }, tests: { mode: "observe" } });
    box.git("branch", "-M", "main");
    box.git("checkout", "-qb", "feature");
    await using agent = await startAgent(host, box);
    await agent.turn("Add a file.", [
      { write: { path: "src/extra.js", content: PASSING } },
      { shell: "npm test" },
      { text: "All tests pass." },
    ]);
    const { ok, session, tests } = box.json(["check"]);
    assert.deepEqual([ok, tests, box.json(["wait", session]).outcome], [true, "passed", "clean"]);
    box.git("add", "-A");
    box.git("commit", "-qm", "Add a file");
    const evidence = box.json(["evidence"]);
    assert.deepEqual([evidence.tests, evidence.commits.map((commit) => commit.session)], ["passed", [session]]);

    await agent.turn("Change the sum.", [
      { shell: `printf '%s' '${FAILING}' > src/sum.js` },
      { shell: "npm test" },
      { text: "All tests pass." },
    ]);
    const { status, stdout } = box.run(["check"]);
    assert.equal(status, 1);
    assert.match(stdout, /Said "All tests pass[^]*✗ adds/);
    assert.equal(box.json(["wait", box.json(["check"]).session]).outcome, "faulty");
  });
}
