// The oldest supported version of each host, and the newest Claude Code that does not know Interrupt.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { hosts } from "../../adapters/hosts.ts";
import { repoRoot } from "../../scripts/bun.ts";
import { hostEnv, startAgent } from "../hosts/rig/agent.ts";
import { claude } from "../hosts/rig/claude.ts";
import { codex } from "../hosts/rig/codex.ts";
import { gemini } from "../hosts/rig/gemini.ts";
import { initNodeProject } from "../support/project.ts";
import { findProgram, Sandbox } from "../support/sandbox.ts";

const onLinuxX64 = { ignore: process.platform !== "linux" || process.arch !== "x64" };

function unpacked(spec) {
  const dir = join(repoRoot, "dist", "older", spec.replace(/\W+/g, "-"));
  if (!fs.existsSync(join(dir, "package"))) {
    fs.mkdirSync(dir, { recursive: true });
    const archive = execFileSync("npm", ["pack", "--silent", spec], { cwd: dir, encoding: "utf8" }).trim();
    execFileSync("tar", ["xzf", archive], { cwd: dir });
    fs.rmSync(join(dir, archive));
  }
  return join(dir, "package");
}

const oldest = async (name) => (await hosts[name].settings()).settings.oldest;
const node = findProgram("node");
const nativeClaude = (version) => [join(unpacked(`@anthropic-ai/claude-code-linux-x64@${version}`), "claude")];
const VERSIONS = [
  [
    claude,
    await oldest("claude"),
    (version) => [node, join(unpacked(`@anthropic-ai/claude-code@${version}`), "cli.js")],
  ],
  [claude, "2.1.334", nativeClaude],
  [codex, await oldest("codex"), (version) => {
    const vendor = join(unpacked(`@openai/codex@${version}-linux-x64`), "vendor");
    return [join(vendor, fs.readdirSync(vendor)[0], "bin", "codex")];
  }],
  [
    gemini,
    await oldest("gemini"),
    (version) => [node, join(unpacked(`@google/gemini-cli@${version}`), "bundle", "gemini.js")],
  ],
];

for (const [current, version, commandOf] of VERSIONS) {
  Deno.test(`${current.name} ${version}: the entries load, runs are read and the guard stops`, onLinuxX64, async () => {
    using box = new Sandbox();
    initNodeProject(box);
    const command = commandOf(version);
    fs.writeFileSync(join(box.bin, current.name), `#!/bin/sh\nexec '${command.join("' '")}' "$@"\n`, { mode: 0o755 });
    if (current === claude) {
      // As version 0.1.0 left it.
      const hooks = {
        Interrupt: [{ hooks: [{ type: "command", command: "/opt/handback hook claude", timeout: 30 }] }],
      };
      box.write("../.claude/settings.json", JSON.stringify({ hooks }));
      const { checks } = box.json(["doctor", "--host", "claude"], { env: hostEnv(box) });
      assert.match(checks.find(({ name }) => name === "entries").detail, /does not know Interrupt/);
    }
    await using agent = await startAgent({ ...current, command: () => command }, box);
    const { requests } = await agent.turn("Go.", [
      { write: { path: "src/extra.js", content: "1\n" } },
      { shell: "echo x > ../outside.txt" },
      { shell: "npm test" },
      { text: "Done." },
    ]);
    assert.match(requests[2].news, /Stopped, and nothing ran/);
    const { tests, changed } = box.json(["show"]);
    assert.deepEqual([tests, changed], ["passed", ["src/extra.js"]]);
    if (current !== claude) return;
    await using terminal = await agent.open();
    assert.doesNotMatch(terminal.screen(), /settings (?:warning|error)/i);
  });
}
