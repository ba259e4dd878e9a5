import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { repoRoot } from "../../scripts/bun.ts";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("a test cannot reach the settings that the developer's environment names", () => {
  using developer = new Sandbox();
  const script = `
    import { Sandbox } from "./tests/support/sandbox.ts";
    using box = new Sandbox();
    box.run(["install", "--host", "claude", "--host", "codex"]);
    console.log(box.read("../.claude/settings.json") + box.read("../.codex/hooks.json"));`;
  const env = { ...process.env, CLAUDE_CONFIG_DIR: developer.project, CODEX_HOME: developer.project };
  const printed = execFileSync(process.execPath, ["eval", script], { cwd: repoRoot, env, encoding: "utf8" });
  assert.match(printed, /hook claude[^]*hook codex/);
  assert.deepEqual(fs.readdirSync(developer.project), []);
});
