import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { defaultConfig } from "../../lib/config/config.ts";
import { loadConfig } from "../../lib/config/load.ts";
import { repoRoot } from "../../scripts/bun.ts";
import { configJsonSchema } from "../../scripts/config_json_schema.ts";
import { Sandbox } from "../support/sandbox.ts";

async function load(project, user, env = {}) {
  using box = new Sandbox();
  if (project !== undefined) box.write(".handback.jsonc", project);
  if (user) box.configure(user);
  return await loadConfig(box.project, { ...box.env, ...env });
}

Deno.test("config.schema.json is current (deno task schema)", () => {
  assert.deepEqual(
    JSON.parse(fs.readFileSync(join(repoRoot, "config.schema.json"), "utf8")),
    JSON.parse(JSON.stringify(configJsonSchema())),
  );
});

Deno.test("a file reads the same however it was saved", async () => {
  const text = '{\n  // "mode": "off"\n  "tests": { "ignore": ["a//b/*c*/"] /* x */ }\n}\n';
  const saved = [
    text,
    `\ufeff${text}`,
    text.replaceAll("\n", "\r\n"),
    text.replace("]", ",],"),
    Buffer.from(`\ufeff${text}`, "utf16le"),
  ];
  for (const bytes of saved) {
    const { config, warnings } = await load(bytes);
    assert.deepEqual([config.tests.ignore, warnings], [["a//b/*c*/"], []]);
  }
});

Deno.test("a broken file gives the defaults and says why", async () => {
  const cases = [['{\n "report": {"mode" "off"}}', /line 2, column 20/], [
    '{"report":{"mode":"loud"}}',
    /report\.mode must be .*"block"/,
  ], ["[]", /one object/]];
  for (const [text, cause] of cases) {
    const { config, warnings } = await load(text);
    assert.deepEqual(config, defaultConfig());
    assert.match(warnings.join(), cause);
  }
});

Deno.test("an unknown key is named, and the rest applies", async () => {
  const { config, warnings } = await load('{"report":{"mdoe":"off","style":"brief"}}');
  assert.equal(config.report.style, "brief");
  assert.match(warnings.join(), /"report\.mdoe" is not a setting/);
});

Deno.test("a project can only tighten the guard", async () => {
  const loose = await load('{"guard":{"mode":"off","writeRoots":["/"]}}');
  assert.deepEqual([loose.config.guard, loose.warnings.length], [defaultConfig().guard, 2]);
  assert.equal((await load('{"guard":{"mode":"block"}}', { guard: { mode: "off" } })).config.guard.mode, "block");
});

Deno.test("HANDBACK_DISABLE has the last word", async () => {
  const { config, sources } = await load('{"report":{"mode":"block"}}', undefined, {
    HANDBACK_DISABLE: "report, tests",
  });
  assert.deepEqual([config.report.mode, config.tests.mode, config.guard.mode], ["off", "off", "block"]);
  assert.equal(sources["report.mode"], "HANDBACK_DISABLE");
});
