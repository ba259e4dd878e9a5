import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { hosts as productHosts } from "../../adapters/hosts.ts";
import { binary, isWindows, Sandbox } from "../support/sandbox.ts";
import { startAgent } from "./rig/agent.ts";
import { codex } from "./rig/codex.ts";
import { adapterOf } from "./rig/host.ts";
import { hosts } from "./rig/hosts.ts";

const posix = { ignore: isWindows };

/** Puts the real host on the sandbox's PATH for one run of doctor. */
function doctor(sandbox, host, { onPath = true, cwd = sandbox.project } = {}) {
  const shim = sandbox.write(join(sandbox.bin, adapterOf(host)), `#!/bin/sh\nexec ${host.command().join(" ")} "$@"\n`);
  if (onPath) fs.chmodSync(shim, 0o755);
  else fs.rmSync(shim);
  return sandbox.json(["doctor", "--host", adapterOf(host)], { cwd });
}

for (const host of hosts) {
  Deno.test(`${host.name}: after a real turn, doctor finds nothing wrong`, posix, async () => {
    using sandbox = new Sandbox();
    await using agent = await startAgent(host, sandbox);
    await agent.turn("Hello.", [{ text: "Hello." }]);
    assert.deepEqual(doctor(sandbox, host).checks.filter(({ status }) => status !== "ok"), []);
  });
}

Deno.test("doctor's trust verdict is Codex's own, asked or worked out, and it grants none", posix, async () => {
  using sandbox = new Sandbox();
  const config = () => sandbox.read("../.codex/config.toml");
  function expectTrust(words) {
    const before = config();
    for (const [onPath, source] of [[true, /as Codex reports|Project/], [false, /config\.toml|Project/]]) {
      const { detail } = doctor(sandbox, codex, { onPath }).checks.find(({ name }) => name === "trust");
      assert.match(detail, words);
      assert.match(detail, source);
    }
    assert.equal(config(), before);
  }
  const hooksRun = async (agent) =>
    (await agent.turn("Hello.", [{ text: "Hello." }])).requests[0].seen.includes("ALL FINISHED");

  await using untrusted = await startAgent({ ...codex, trustHooks: undefined }, sandbox);
  expectTrust(/^Untrusted: 11 of 11/);
  assert.equal(await hooksRun(untrusted), false);

  await using trusted = await startAgent(codex, sandbox);
  expectTrust(/^Trusted: 11 of 11/);
  assert.equal(await hooksRun(trusted), true);

  await using changed = await startAgent(codex, sandbox);
  sandbox.write("../.codex/hooks.json", sandbox.read("../.codex/hooks.json").replace('"timeout": 30', '"timeout": 31'));
  expectTrust(/^Changed since trusted: 1 of 11/);
  assert.equal(await hooksRun(changed), false);

  sandbox.run(["uninstall"]);
  sandbox.write("../.codex/config.toml", "");
  sandbox.run(["install", "--host", "codex", "--scope", "project"]);
  expectTrust(/^Project not trusted/);
});

Deno.test("codex: in a linked worktree, doctor's trust verdict is what Codex then does", posix, async () => {
  using sandbox = new Sandbox();
  sandbox.initRepo();
  fs.symlinkSync(binary, join(sandbox.bin, "handback"));
  sandbox.run(["install", "--host", "codex", "--scope", "project"]);
  sandbox.git("add", "-A");
  sandbox.git("commit", "-qm", "Add the hooks");
  const cwd = sandbox.path("../linked");
  sandbox.git("worktree", "add", "-q", cwd);
  await using agent = await startAgent(codex, sandbox, { install: false });
  async function agrees(runs) {
    const { requests } = await agent.turn("Hello.", [{ text: "Hello." }], { cwd });
    assert.equal(requests[0].seen.includes("ALL FINISHED"), runs);
    agent.model.session = undefined;
    for (const onPath of [true, false]) {
      const trust = doctor(sandbox, codex, { onPath, cwd }).checks.find(({ name }) => name === "trust");
      assert.equal(trust.status, runs ? "ok" : "fail", trust.detail);
    }
  }
  await agrees(true);
  fs.rmSync(sandbox.path(".codex"), { recursive: true });
  await agrees(false);
});

for (const host of hosts) {
  Deno.test(`${host.name}: a binary that is gone traps no agent`, posix, async () => {
    using sandbox = new Sandbox();
    host.prepare(sandbox);
    sandbox.run(["install", "--host", adapterOf(host)]);
    const { userDir, fileName } = (await productHosts[adapterOf(host)].settings()).settings;
    const file = join(userDir(sandbox.env), fileName);
    sandbox.write(file, sandbox.read(file).replaceAll(binary, "/nowhere/handback"));
    await using agent = await startAgent(host, sandbox, { install: false });
    assert.match((await agent.turn("Hello.", [{ shell: "echo hi" }, { text: "Still here." }])).answer, /Still here/);
    assert.equal(doctor(sandbox, host).checks.find(({ name }) => name === "runs").status, "fail");
  });
}
