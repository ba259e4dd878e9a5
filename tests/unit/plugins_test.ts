import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { health as claude } from "../../adapters/claude/health.ts";
import { health as codex } from "../../adapters/codex/health.ts";
import { health as gemini } from "../../adapters/gemini/health.ts";
import { version } from "../../lib/base/version.ts";
import { repoRoot } from "../../scripts/bun.ts";
import { pluginFiles } from "../../scripts/plugin_files.ts";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("the committed plugin files are the generated ones, and no others", () => {
  const committed = ["install/plugins", ".claude-plugin", ".agents/plugins"]
    .flatMap((dir) => readdirSync(join(repoRoot, dir), { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .map((file) => [relative(repoRoot, file).replaceAll("\\", "/"), readFileSync(file, "utf8").replaceAll("\r", "")]);
  assert.deepEqual(Object.fromEntries(committed), pluginFiles(), "The plugins are stale. Run: deno task plugins");
});

Deno.test("a new version leaves Codex's plugin as it is, and so trusted", () => {
  const versioned = Object.entries(pluginFiles()).filter(([, text]) => text.includes(version)).map(([path]) => path);
  assert.deepEqual(versioned.map((path) => path.split("/")[2]), ["claude", "gemini"]);
});

const isOn = (health, { env, project }) => health.plugin({ env, root: project, registrations: [] }) !== undefined;

Deno.test("claude: a project's switch overrides the user's, for that marketplace's copy only", () => {
  using sandbox = new Sandbox();
  sandbox.write("../.claude/settings.json", JSON.stringify({ enabledPlugins: { "handback@handback": true } }));
  for (const [name, expected] of [["handback@handback", false], ["handback@fork", true]]) {
    sandbox.write(".claude/settings.json", JSON.stringify({ enabledPlugins: { [name]: false } }));
    assert.equal(isOn(claude, sandbox), expected, name);
  }
});

Deno.test("codex: the plugin is off when all plugins are", () => {
  using sandbox = new Sandbox();
  for (const on of [true, false]) {
    sandbox.write("../.codex/config.toml", `features.plugins = ${on}\n[plugins."handback@handback"]\nenabled = true\n`);
    assert.equal(isOn(codex, sandbox), on);
  }
});

Deno.test("gemini: the last rule that fits the project decides", () => {
  using sandbox = new Sandbox();
  sandbox.write("../.gemini/extensions/handback/gemini-extension.json", "{}");
  const home = `/${sandbox.home.replaceAll("\\", "/").replace(/^\//, "")}/`;
  for (
    const [overrides, expected] of [
      [[], true],
      [[`!${home}*`], false],
      [[`!${home}`], true],
      [[`!${home}*`, `${home}project/*`], true],
      [[`${home}*`, `!${home}project/`], false],
      [[`${home}*`, `!${home}proj/*`], true],
    ]
  ) {
    sandbox.write("../.gemini/extensions/extension-enablement.json", JSON.stringify({ handback: { overrides } }));
    assert.equal(isOn(gemini, sandbox), expected, overrides.join());
  }
});
