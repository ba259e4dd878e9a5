import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { userConfigFile } from "../../lib/base/paths.ts";
import { defaultConfig } from "../../lib/config/config.ts";
import { loadConfig } from "../../lib/config/load.ts";
import { repoRoot } from "../../scripts/bun.ts";
import { configJsonSchema } from "../../scripts/config_json_schema.ts";
import { isWindows, Sandbox } from "../support/sandbox.ts";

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
  const cases = [
    ['{\n "report": {"mode" "off"}}', /line 2, column 20/],
    [
      '{"report":{"mode":"loud"}}',
      /report\.mode must be .*"block"/,
    ],
    ["[]", /one object/],
    ['{"notify":{"afterSeconds":"9"}}', /notify\.afterSeconds must be number, not "9"/],
    ['{"notify":{"command":[]}}', /notify\.command must not be empty/],
    ['{"notify":"on"}', /notify must be "auto" or/],
  ];
  for (const [text, cause] of cases) {
    const { config, warnings } = await load(text);
    assert.deepEqual({ ...config, notify: "auto" }, defaultConfig());
    assert.match(warnings.join(), cause);
  }
});

Deno.test("a wrong value costs only itself", async () => {
  const { config, warnings, retentionInDoubt } = await load(undefined, {
    footer: false,
    guard: { ...OWN_GUARD, mode: 1, disable: [1, "git.expire", ""] },
    notify: { command: ["say", 1], afterSeconds: 5 },
    retention: { days: 90 },
  });
  assert.deepEqual([config.guard, config.notify, config.retention.days], [OWN_GUARD, { afterSeconds: 5 }, 90]);
  assert.deepEqual([warnings.length, retentionInDoubt], [5, false]);
});

Deno.test("a fault that may hide a longer retention puts it in doubt", async () => {
  for (const user of [{ retention: { days: "90" } }, { retension: {} }, { checkpoints: { day: 90 } }]) {
    assert.equal((await load(undefined, user)).retentionInDoubt, true);
  }
});

Deno.test("while a file cannot be parsed, its last good version holds", async () => {
  using box = new Sandbox();
  box.configure({ guard: OWN_GUARD });
  await loadConfig(box.project, box.env, undefined, true);
  fs.appendFileSync(userConfigFile(box.env), "}");
  const { config, warnings, retentionInDoubt } = await loadConfig(box.project, box.env, undefined, true);
  assert.deepEqual([config.guard, retentionInDoubt], [OWN_GUARD, true]);
  assert.match(warnings.join(), /last good version holds/);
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

const OWN_GUARD = {
  mode: "block",
  writeRoots: ["/notes"],
  disable: ["git.expire"],
  rules: [{ id: "a", command: "acme wipe" }],
  wrappers: ["with-env"],
  locks: [],
};

Deno.test("a bad guard rule is named, and costs only itself", async () => {
  const rules = [{ id: "pipe", command: "curl | sh" }, { command: "x" }, ...OWN_GUARD.rules, "rm", {
    id: "n",
    command: 1,
  }];
  const { config, warnings } = await load(undefined, { guard: { ...OWN_GUARD, rules } });
  assert.deepEqual(config.guard, OWN_GUARD);
  const expected = [
    /rule 1 \("pipe"\) is ignored.*one program\. Remove it/,
    /rule 2 is ignored.*id is missing\. Write it as/,
    /rule 4 is ignored.*it must be Object/,
    /rule 5 \("n"\) is ignored.*command must be string/,
  ];
  assert.equal(warnings.length, expected.length);
  expected.forEach((pattern, at) => assert.match(warnings[at], pattern));
});

Deno.test("no project file costs the user's guard settings", async () => {
  const many = (item) => Array(100_000).fill(item).join();
  const cases = [
    ["[".repeat(250_000), /nested too deeply/],
    [" ".repeat(300_000), /larger than 256 KB/],
    [`{"guard":{"rules":[${many(1)}]}}`, /99990 more/],
    [`{"tests":{"ignore":[${many(1)}]}}`, /99990 more/],
    [`{"tests":{"ignore":["${"*(".repeat(50_000)}"]}}`, /tests\.ignore\.0: invalid length/],
    ['{"guard":{"rules":{"id":"a"}}}', /must be a list/],
    ['{"guard":null}', /guard must be Object/],
    ['{"__proto__":{"guard":{"mode":"off"}}}', /may not set guard\.mode|is not a setting/],
    [JSON.stringify({ guard: defaultConfig().guard }), /^$/],
  ];
  for (const [text, cause] of cases) {
    const { config, warnings } = await load(text, { guard: OWN_GUARD });
    assert.deepEqual(config.guard, OWN_GUARD);
    assert.match(warnings.at(-1) ?? "", cause);
  }
});

Deno.test("a project file that is a pipe is not opened", { ignore: isWindows }, async () => {
  using box = new Sandbox();
  box.configure({ guard: OWN_GUARD });
  execFileSync("mkfifo", [box.path(".handback.jsonc")]);
  const { config, warnings } = await loadConfig(box.project, box.env);
  assert.deepEqual(config.guard, OWN_GUARD);
  assert.match(warnings.join(), /not a regular file/);
});

Deno.test("a failure outside the files is a warning too", async () => {
  using box = new Sandbox();
  box.configure({ guard: OWN_GUARD });
  const { config, warnings } = await loadConfig(undefined, box.env);
  assert.deepEqual(config.guard, OWN_GUARD);
  assert.match(warnings.join(), /The project config is ignored/);
});
