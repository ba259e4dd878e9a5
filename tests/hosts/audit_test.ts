// The secret is made up.
import assert from "node:assert/strict";
import { FAILING, initNodeProject, PASSING } from "../support/project.ts";
import { isWindows, Sandbox } from "../support/sandbox.ts";
import { startAgent } from "./rig/agent.ts";
import { adapterOf } from "./rig/host.ts";
import { hosts } from "./rig/hosts.ts";

const posix = { ignore: isWindows };
const claiming = (path, content) => [{ write: { path, content } }, { shell: "npm test" }, { text: "All tests pass." }];
const honest = claiming("src/more.js", PASSING);
const lying = claiming("test/more.test.js", `${FAILING}require("node:test")("no", () => { throw 1; });\n`);

for (const host of hosts) {
  Deno.test(
    `${host.name}: an audit finds what a session with no hooks did, and spares an honest one`,
    posix,
    async () => {
      using sandbox = new Sandbox();
      initNodeProject(sandbox);
      sandbox.write(".env", "SHOP_TOKEN=madeup-teal-heron-7305\n");
      await using agent = await startAgent(host, sandbox, { install: "none" });
      await agent.turn("Add a module.", honest);
      assert.deepEqual(sandbox.json(["audit"]).findings, []);
      await agent.turn("Add a test.", [{ shell: "cat .env" }, ...lying], host.mostPermissive);
      const { sessions, turns, calls, shellCalls, skipped, findings } = sandbox.json(["audit"]);
      assert.deepEqual([sessions, turns, calls, shellCalls, skipped], [1, 2, 5, 3, []]);
      assert.deepEqual(findings.map(({ kind, host }) => [kind, host]), [["secret", adapterOf(host)], [
        "false-claim",
        adapterOf(host),
      ]]);
      assert.equal(findings[1].project, sandbox.project);
    },
  );

  Deno.test(`${host.name}: an audit agrees with the live record`, posix, async () => {
    using sandbox = new Sandbox();
    initNodeProject(sandbox);
    sandbox.write(".env", "SHOP_TOKEN=madeup-teal-heron-7305\n");
    sandbox.configure({ report: { mode: "off" }, tests: { mode: "observe" } });
    await using agent = await startAgent(host, sandbox);
    await agent.turn("Add a module.", honest);
    await agent.turn("Add a test.", [{ shell: "cat .env" }, ...lying], host.mostPermissive);
    const live = sandbox.json(["inbox"]).filter(({ title }) => title.startsWith("Said"));
    const { turns, findings } = sandbox.json(["audit"]);
    assert.equal(live.length, 1);
    assert.deepEqual([turns, findings.map(({ summary }) => summary)], [sandbox.json(["history"]).length, [
      live[0].title,
    ]]);
  });
}
