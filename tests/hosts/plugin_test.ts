import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";
import { repoRoot } from "../../scripts/bun.ts";
import { pluginFiles } from "../../scripts/plugin_files.ts";
import { isWindows, launcher, Sandbox } from "../support/sandbox.ts";
import { hostEnv, startAgent } from "./rig/agent.ts";
import { claude } from "./rig/claude.ts";
import { codex } from "./rig/codex.ts";
import { gemini } from "./rig/gemini.ts";
import { hosts } from "./rig/hosts.ts";

const posix = { ignore: isWindows };

const plugins = [
  {
    host: claude,
    add: (copy) => [
      ["plugin", "validate", "--strict", copy],
      ["plugin", "validate", "--strict", join(copy, "install/plugins/claude")],
      ["plugin", "marketplace", "add", copy],
      ["plugin", "install", "handback@handback"],
    ],
    disable: (cli) => cli(["plugin", "disable", "handback@handback"]),
  },
  {
    host: {
      ...codex,
      connect(url) {
        const { args, env } = codex.connect(url);
        return { args: args.filter((arg, at) => ![arg, args[at + 1]].includes("features.plugins=false")), env };
      },
    },
    add: (copy) => [["plugin", "marketplace", "add", copy], ["plugin", "add", "handback@handback"]],
    // Codex has no command for this.
    disable(_cli, sandbox) {
      const config = sandbox.read("../.codex/config.toml");
      sandbox.write("../.codex/config.toml", config.replace(/(?<=\[plugins\..*\]\nenabled = )true/, "false"));
    },
  },
  {
    host: gemini,
    add: (copy) => [["extensions", "install", join(copy, "install/plugins/gemini"), "--consent"]],
    disable: (cli) => cli(["extensions", "disable", "handback"]),
  },
];

/** With plugins on, a host fetches its maker's catalogue. This proxy hangs up, so nothing leaves the machine. */
async function keepOffline(sandbox) {
  const proxy = createServer((socket) => socket.destroy());
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  Object.assign(sandbox.env, {
    HTTPS_PROXY: `http://127.0.0.1:${proxy.address().port}`,
    NO_PROXY: "127.0.0.1",
    GIT_ALLOW_PROTOCOL: "file",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  });
  return { [Symbol.dispose]: () => proxy.close() };
}

function putOnPath(sandbox, name, argv) {
  const script = `#!/bin/sh\nexec ${argv.map((word) => `'${word}'`).join(" ")} "$@"\n`;
  fs.chmodSync(sandbox.write(join(sandbox.bin, name), script), 0o755);
}

for (const { host, add, disable } of plugins.filter(({ host }) => hosts.some(({ name }) => name === host.name))) {
  Deno.test(`${host.name}: the plugin`, posix, async (t) => {
    using sandbox = new Sandbox();
    using _offline = await keepOffline(sandbox);
    const cli = (args) =>
      promisify(execFile)(join(sandbox.bin, host.name), args, {
        cwd: sandbox.project,
        env: hostEnv(sandbox),
        timeout: 60_000,
      });
    const problems = () => sandbox.json(["doctor", "--host", host.name]).checks.filter(({ status }) => status !== "ok");
    const failures = () => problems().filter(({ status }) => status === "fail");
    const install = (...flags) => sandbox.run(["install", "--host", host.name, ...flags]).stdout;
    async function instructions(tested = host) {
      await using agent = await startAgent(tested, sandbox, { install: false });
      const { requests } = await agent.turn("Hello.", [{ text: "Hello." }]);
      return requests[0].seen.includes("ALL FINISHED");
    }
    const untrusting = { ...host, trustHooks: undefined };

    const copy = sandbox.path("copy");
    for (const path of Object.keys(pluginFiles())) {
      sandbox.write(join(copy, path), fs.readFileSync(join(repoRoot, path)));
    }
    host.prepare(sandbox);
    putOnPath(sandbox, host.name, host.command());
    for (const args of add(copy)) await cli(args);

    if (host.trustHooks) {
      await t.step("does not run before it is trusted, and doctor says so", async () => {
        putOnPath(sandbox, "handback", launcher);
        assert.equal(await instructions(untrusting), false);
        assert.match(failures().map(({ detail }) => detail).join(), /^Untrusted: (\d+) of \1/);
        fs.rmSync(join(sandbox.bin, "handback"));
      });
    }

    await t.step("without the binary, the agent works on and doctor names the cause", async () => {
      await using agent = await startAgent(host, sandbox, { install: false });
      const turn = await agent.turn("Write.", [{ shell: "echo written > out.txt" }, { text: "Done." }]);
      assert.equal(sandbox.read("out.txt"), "written\n");
      assert.equal(turn.answer, "Done.");
      assert.equal(turn.requests.length, 2);
      assert.match(failures().find(({ name }) => name === "runs").fix, /from PATH/);
    });

    await t.step("alone, it gives a turn the instructions and passes doctor", async () => {
      putOnPath(sandbox, "handback", launcher);
      assert.equal(await instructions(), true);
      assert.deepEqual(problems(), []);
    });

    await t.step("beside `handback install`, both it and doctor warn", () => {
      assert.match(install(), /Warning: .*plugin.*twice/);
      const { fix } = failures().find(({ name }) => name === "duplicates");
      assert.equal(sandbox.run(fix.split(" ").slice(1)).status, 0);
      assert.deepEqual(problems(), []);
    });

    await t.step("once disabled, it counts for neither the host nor doctor", async () => {
      await disable(cli, sandbox);
      assert.equal(await instructions(untrusting), false);
      assert.deepEqual(failures().map(({ name }) => name), ["entries"]);
      assert.doesNotMatch(install("--dry-run"), /plugin/);
    });
  });
}
