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
const anchorsOf = (page) =>
  Array.from(
    read(page).matchAll(/^#+ (.+)/gm),
    ([, heading]) => heading.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-"),
  );

Deno.test("every link leads somewhere, and every command and flag that is shown exists", async () => {
  for (const page of pages) {
    for (const [link, target, anchor] of read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
      const file = target ? join(dirname(page), target) : page;
      assert.ok(fs.existsSync(join(repoRoot, file)) && (!anchor || anchorsOf(file).includes(anchor)), page + link);
    }
    for (
      const [, name, rest] of read(page).matchAll(
        /(?:`|^|[|$] )handback ([a-z]+)((?: --?[a-z-]+| [A-Z[][^ `\n]*)*)(?=[`\n)]| [>#&|-])/gm,
      )
    ) {
      assert.ok(name in commands, `${page}: ${name}`);
      const { flags } = (await commands[name].load()).command;
      for (const [, flag] of rest.matchAll(/--([a-z-]+)/g)) assert.ok(flag in flags, `${page}: ${name} --${flag}`);
    }
  }
});

Deno.test("the README lists every page, and the page on use every command", () => {
  for (const page of pages.slice(1)) assert.ok(read("README.md").includes(`](${page}) `), page);
  for (const name of Object.keys(commands)) assert.match(read("docs/use.md"), new RegExp(`^\\| \\[?\`${name}\``, "m"));
});

Deno.test("the example reports have no fault", () => {
  const [sections, brief] = Array.from(read("docs/report.md").matchAll(/```markdown\n([^]*?)```/g), ([, text]) => text);
  using box = new Sandbox();
  for (const [style, input] of Object.entries({ sections, brief })) {
    const { status, stdout } = box.run(["lint", "--style", style], { input });
    assert.equal(status, 0, stdout);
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
