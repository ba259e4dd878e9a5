// The manual says what the product does.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { commands } from "../../lib/cli/list.ts";
import { defaultConfig } from "../../lib/config/config.ts";
import { loadConfig } from "../../lib/config/load.ts";
import { builtInRules } from "../../lib/features/guard/rules/all.ts";
import { repoRoot } from "../../scripts/bun.ts";
import { Sandbox } from "../support/sandbox.ts";

const pages = [
  "README.md",
  ...fs.readdirSync(join(repoRoot, "docs")).filter((name) => name.endsWith(".md")).map((name) => `docs/${name}`),
];
const read = (page) => fs.readFileSync(join(repoRoot, page), "utf8");

Deno.test("every link leads somewhere, and every command and flag that is shown exists", async () => {
  for (const page of pages) {
    for (const [, target] of read(page).matchAll(/\]\((?!https?:)([^)#]+)/g)) {
      assert.ok(fs.existsSync(join(repoRoot, dirname(page), target)), `${page}: ${target}`);
    }
    for (
      const [, name, rest] of read(page).matchAll(
        /(?:`|^|\| )handback ([a-z]+)((?: --?[a-z-]+| [A-Z[][^ `\n]*)*)(?=[`\n)]| [>#&|-])/gm,
      )
    ) {
      assert.ok(name in commands, `${page}: ${name}`);
      const { flags } = (await commands[name].load()).command;
      for (const [, flag] of rest.matchAll(/--([a-z-]+)/g)) assert.ok(flag in flags, `${page}: ${name} --${flag}`);
    }
  }
});

Deno.test("the configuration page has every key and rule, and its example loads", async () => {
  const page = read("docs/configuration.md");
  for (const [name, value] of Object.entries(defaultConfig())) {
    for (const key of typeof value === "object" ? Object.keys(value).map((inner) => `${name}.${inner}`) : [name]) {
      assert.ok(page.includes(`| \`${key}\``), key);
    }
  }
  for (const [family, rule] of builtInRules.map(({ id }) => id.split("."))) {
    assert.match(page, new RegExp(`\\| \`${family}\` .*\`${rule}\``));
  }
  using box = new Sandbox();
  box.write("../.config/handback/config.jsonc", /```jsonc\n([^]*?)```/.exec(page)[1]);
  const { config, warnings } = await loadConfig(box.project, box.env);
  assert.deepEqual([warnings, config.guard.rules[0].id], [[], "acme.wipe"]);
});
