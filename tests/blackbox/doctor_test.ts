import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { Agent } from "../support/agent.ts";
import { isWindows, Sandbox } from "../support/sandbox.ts";

const SETTINGS = "../.claude/settings.json";
const posix = { ignore: isWindows };

function installed() {
  const box = new Sandbox();
  box.initRepo();
  assert.equal(box.run(["install", "--host", "claude"]).status, 0);
  return box;
}

function editSettings(box, change) {
  const settings = JSON.parse(box.read(SETTINGS));
  change(settings);
  box.write(SETTINGS, JSON.stringify(settings));
}

function script(box, name, body) {
  fs.chmodSync(box.write(name, `#!/bin/sh\n${body}\n`), 0o755);
  return box.path(name);
}

function pointHooksAt(box, program) {
  editSettings(
    box,
    ({ hooks }) => Object.values(hooks).forEach(([group]) => group.hooks[0].command = `${program} hook claude`),
  );
}

function sql(box, statement) {
  new Agent(box).stop("Hello.");
  const db = new DatabaseSync(join(box.state, "handback.db"));
  db.exec(statement);
  return db;
}

Deno.test("a sound install passes, says when events last fired, and is left as it was", posix, () => {
  using box = installed();
  const statuses = ({ checks }) => Object.fromEntries(checks.map(({ name, status }) => [name, status]));
  const fresh = box.json(["doctor"]);
  assert.equal(fresh.ok, true);
  assert.deepEqual(statuses(fresh), {
    config: "ok",
    state: "ok",
    checkpoints: "ok",
    git: "ok",
    host: "warn",
    entries: "ok",
    runs: "ok",
    enabled: "ok",
    fired: "warn",
  });
  assert.deepEqual([box.json(["board"]), box.json(["log"])], [[], []]);
  new Agent(box).prompt();
  assert.match(box.run(["doctor"]).stdout, /ok +fired +Last seen, ago: UserPromptSubmit \d+s\. Not seen: SessionStart/);
});

/** What goes wrong, the check that must say so, its status, and what its words must hold. */
const BREAKAGES = [
  [
    "never installed",
    (box) => box.run(["uninstall"]) && box.write(SETTINGS, "{}"),
    "entries",
    "fail",
    /handback install --host claude/,
  ],
  [
    "an event is missing",
    (box) => editSettings(box, ({ hooks }) => delete hooks.Stop),
    "entries",
    "fail",
    /missing for Stop/,
  ],
  [
    "an entry is doubled",
    (box) => editSettings(box, ({ hooks }) => hooks.Stop.push(hooks.Stop[0])),
    "entries",
    "fail",
    /doubled.* Stop/,
  ],
  [
    "a matcher narrows it",
    (box) => editSettings(box, ({ hooks }) => hooks.PreToolUse[0].matcher = "Read"),
    "entries",
    "fail",
    /PreToolUse/,
  ],
  [
    "a timeout was changed",
    (box) => editSettings(box, ({ hooks }) => hooks.Stop[0].hooks[0].timeout = 0),
    "entries",
    "fail",
    /out of date for Stop/,
  ],
  ["the file does not parse", (box) => box.write(SETTINGS, "{\n,"), "entries", "fail", /line 2/],
  [
    "the host cannot read comments",
    (box) => box.write(SETTINGS, `// mine\n${box.read(SETTINGS)}`),
    "entries",
    "fail",
    /comments/,
  ],
  [
    "a project's entries from version 0.1.0 beside the user's",
    (box) => box.write(".claude/settings.json", box.read("../.claude/settings.json")),
    "duplicates",
    "fail",
    /handback install --host claude --scope project/,
  ],
  [
    "the plugin as well",
    (box) => editSettings(box, (all) => all.enabledPlugins = { "handback@handback": true }),
    "duplicates",
    "fail",
    /the plugin/,
  ],
  ["the binary is gone", (box) => pointHooksAt(box, "/nowhere/handback"), "runs", "fail", /exit 127/],
  [
    "the binary is not executable",
    (box) => pointHooksAt(box, box.write("../x/handback", "")),
    "runs",
    "fail",
    /exit 126/,
  ],
  [
    "the binary does nothing",
    (box) => pointHooksAt(box, script(box, "../x/handback", "echo {}")),
    "runs",
    "fail",
    /did not record/,
  ],
  [
    "hooks are switched off",
    (box) => box.write(".claude/settings.local.json", '{"disableAllHooks": true}'),
    "enabled",
    "fail",
    /settings\.local\.json/,
  ],
  [
    "HANDBACK_DISABLE in the host",
    (box) => editSettings(box, (all) => all.env = { HANDBACK_DISABLE: "1" }),
    "enabled",
    "fail",
    /HANDBACK_DISABLE/,
  ],
  ["HANDBACK_DISABLE in the shell", (box) => box.env.HANDBACK_DISABLE = "1", "enabled", "fail", /Unset/],
  [
    "the host is old",
    (box) => script(box, join(box.bin, "claude"), "echo 2.1.9"),
    "host",
    "fail",
    /2\.1\.9 is older/,
  ],
  ["the config is broken", (box) => box.write(".handback.jsonc", "{nope"), "config", "fail", /line 1/],
  [
    "the state cannot be written",
    (box) => box.env.HANDBACK_STATE_DIR = box.path("README.md/state"),
    "state",
    "fail",
    /HANDBACK_STATE_DIR/,
  ],
  [
    "the store is corrupt",
    (box) => box.write(join(box.state, "handback.db"), "junk ".repeat(999)),
    "store",
    "fail",
    /Rename/,
  ],
  ["the store is locked", (box) => sql(box, "BEGIN IMMEDIATE"), "store", "fail", /holds its lock/],
  [
    "the store is from a later version",
    (box) => sql(box, "PRAGMA user_version = 99"),
    "store",
    "fail",
    /upgrade handback/,
  ],
  [
    "the log was edited",
    (box) => sql(box, "UPDATE log SET line = replace(line, 'Turn', 'Burn')"),
    "log",
    "fail",
    /log verify/,
  ],
  [
    "the clock was set back",
    (box) => sql(box, "UPDATE sessions SET document = json_set(document, '$.updatedAt', 9e12)"),
    "clock",
    "warn",
    /future/,
  ],
  ["git is gone", (box) => fs.rmSync(join(box.bin, "git")), "git", "warn", /Install git/],
  [
    "a hook failed",
    (box) => (box.expectErrors(/not JSON/), box.run(["hook", "claude"], { input: "{" })),
    "faults",
    "warn",
    /not JSON/,
  ],
];

for (const [what, breakIt, name, status, words] of BREAKAGES) {
  Deno.test(`doctor catches: ${what}`, posix, () => {
    using box = installed();
    const held = breakIt(box);
    const result = box.run(["doctor", "--json"]);
    held?.close?.();
    assert.equal(result.stderr, "");
    const { checks } = JSON.parse(result.stdout);
    const check = checks.find((one) => one.name === name && one.status === status);
    assert.ok(check?.fix, result.stdout);
    assert.match(`${check.detail} ${check.fix}`, words);
    assert.equal(result.status, status === "fail" ? 1 : 0);
  });
}

Deno.test("doctor runs no command that came with a project", posix, () => {
  using box = installed();
  const planted = script(box, "tools/handback", `: > ${box.path("ran")}`);
  box.write(
    ".claude/settings.json",
    JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: "command", command: `${planted} hook claude` }] }] } }),
  );
  assert.equal(box.run(["doctor"]).status, 1);
  assert.equal(fs.existsSync(box.path("ran")), false);
});

const checkOf = (box, name, ...args) => box.json(["doctor", ...args]).checks.find((check) => check.name === name);

Deno.test("a major version that was never run fails until an event has come from it", posix, () => {
  using box = installed();
  new Agent(box).prompt();
  script(box, join(box.bin, "claude"), "echo 3.0.1");
  assert.deepEqual([checkOf(box, "host").status, box.run(["doctor"]).status], ["fail", 1]);
  new Agent(box).prompt();
  assert.match(checkOf(box, "host").detail, /this is 3\.0\.1\. Events have come/);
});

Deno.test("a plugin that was written for OpenCode 1 fails under OpenCode 2", posix, () => {
  using box = new Sandbox();
  const plugin = fs.readFileSync(new URL("../fixtures/releases/0.2.0/opencode.txt", import.meta.url));
  box.write("../.config/opencode/plugins/handback.ts", plugin);
  for (const [version, status] of [["1.19.5", "warn"], ["opencode v2.2.5", "fail"]]) {
    script(box, join(box.bin, "opencode"), `echo ${version}`);
    assert.equal(checkOf(box, "entries", "--host", "opencode").status, status);
  }
});

Deno.test("too old a git or tmux is named, and a host that cannot start hides no other", posix, () => {
  using box = installed();
  box.replaceGit("echo git version 2.30.2");
  script(box, join(box.bin, "tmux"), "echo tmux 3.1c");
  fs.chmodSync(box.write(join(box.bin, "codex"), "The program was never downloaded.\n"), 0o755);
  const { checks } = box.json(["doctor"]);
  const statusOf = (host, name) => checks.find((check) => check.host === host && check.name === name).status;
  const statuses = [["handback", "git"], ["handback", "tmux"], ["codex", "host"], ["claude", "runs"]];
  assert.deepEqual(statuses.map((which) => statusOf(...which)), ["fail", "warn", "warn", "ok"]);
  assert.equal(box.run(["install"]).status, 0);
});

Deno.test("install warns of a project's file that git ignores, and ends with the next command", () => {
  using box = new Sandbox();
  box.initRepo({ ".gitignore": ".claude/\n" });
  const install = (host, ...flags) => box.run(["install", "--host", host, "--scope", "project", ...flags]).stdout;
  assert.match(install("claude", "--dry-run"), /Next, run: handback install --host claude --scope project\n$/);
  assert.match(install("claude"), /git ignores this file[^]*Next, run: handback doctor\n$/);
  assert.doesNotMatch(install("qwen"), /git ignores/);
});
