import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { isWindows, launcher, Sandbox, underDeno } from "../support/sandbox.ts";

const CLAUDE = "../.claude/settings.json";
const CODEX = "../.codex/hooks.json";
const BOTH = ["--host", "claude", "--host", "codex"];
const sample = fs.readFileSync(new URL("../fixtures/settings/claude.json", import.meta.url), "utf8");
const posix = { ignore: isWindows };
const compiled = { ignore: isWindows || underDeno };

const hooksIn = (box, file) => JSON.parse(box.read(file)).hooks;
const stopCommand = (box, file) => hooksIn(box, file).Stop.at(-1).hooks[0].command;

function ok(box, args, options) {
  const { status, stdout, stderr } = box.run(args, options);
  assert.deepEqual([status, stderr], [0, ""]);
  return stdout;
}

function copyBinary(box, name) {
  const copy = box.write(name, "");
  // A file that this process holds open while another test forks cannot be started.
  if (isWindows) fs.copyFileSync(launcher[0], copy);
  else execFileSync("cp", [launcher[0], copy]);
  fs.chmodSync(copy, 0o755);
  return copy;
}

function runAs(box, program, args, env = {}) {
  const { status, stderr } = spawnSync(program, args, { cwd: box.project, env: { ...box.env, ...env } });
  assert.equal(status, 0, String(stderr));
}

Deno.test("install finds hosts by folder or program, and says what is left to do", () => {
  using box = new Sandbox();
  const none = box.run(["install"]);
  assert.equal(none.status, 1);
  assert.match(none.stderr, /found no host[^]*--host/);
  fs.mkdirSync(box.path("../.claude"));
  fs.chmodSync(box.write(join(box.bin, isWindows ? "codex.cmd" : "codex"), ""), 0o755);
  assert.match(ok(box, ["install"]), /added 16 hooks[^]*added 11 hooks[^]*\/hooks and trust[^]*"mode": "block"/);
  const { Stop, Interrupt, SessionEnd } = hooksIn(box, CODEX);
  assert.deepEqual([Stop, Interrupt, SessionEnd].map(([{ hooks }]) => hooks[0].timeout), [30, 3, 3]);
  assert.match(stopCommand(box, CLAUDE), / hook claude$/);
  ok(box, ["uninstall"]);
  assert.deepEqual(fs.readdirSync(box.path("../.claude")), []);
  assert.equal(fs.existsSync(box.path("../.codex")), false);
});

Deno.test("a second install changes no byte, and uninstall gives back the original", () => {
  const originals = [
    sample,
    `\ufeff${sample.replaceAll("\n", "\r\n")}`,
    "",
    " \n",
    "// nothing yet",
    "{}",
    "{ }\n",
    '{"hooks": { }}',
    '{\n\t"hooks": {\n\t\t"Stop": [\n\t\t],\n\t},\n}',
    '{"a":1,"hooks":{"Stop":[]}}',
  ];
  for (let at = 0; at < originals.length; at += 2) {
    using box = new Sandbox();
    const files = [CLAUDE, CODEX];
    const contents = () => files.map((file) => box.read(file));
    const before = originals.slice(at, at + 2);
    files.forEach((file, index) => box.write(file, before[index]));
    ok(box, ["install"]);
    const installed = contents();
    installed.forEach((text, index) => {
      assert.match(text, /SessionEnd/);
      assert.equal(text.startsWith("\ufeff"), before[index].startsWith("\ufeff"));
    });
    assert.match(ok(box, ["install"]), /already installed[^]*already installed/);
    assert.deepEqual(contents(), installed);
    ok(box, ["uninstall"]);
    assert.deepEqual(contents(), before);
  }
});

const SETTINGS = {
  claude: CLAUDE,
  codex: CODEX,
  gemini: "../.gemini/settings.json",
  cursor: "../.cursor/hooks.json",
  qwen: "../.qwen/settings.json",
  // These get a file of our own, and their settings are only read.
  copilot: "../.copilot/settings.json",
  opencode: "../.config/opencode/opencode.jsonc",
  pi: "../.pi/agent/settings.json",
};

Deno.test("in every host, settings as people save them come back byte for byte, and nothing is left", () => {
  const plain = '{\n  "version": 1,\n  "theme": "dark"\n}\n';
  const everyHost = Object.keys(SETTINGS).flatMap((host) => ["--host", host]);
  const commented = plain.replace("{", "// mine\n{ /* a, } */").replace('"dark"', '"dark",');
  for (const content of [plain, commented, `\ufeff${plain.replaceAll("\n", "\r\n")}`]) {
    using box = new Sandbox();
    for (const file of Object.values(SETTINGS)) box.write(file, content);
    const folders = [...new Set(Object.values(SETTINGS).map((file) => dirname(box.path(file))))];
    const listing = () => folders.map((folder) => fs.readdirSync(folder, { recursive: true }));
    const before = listing();
    ok(box, ["install", ...everyHost]);
    assert.equal(ok(box, ["install", ...everyHost]).match(/already installed/g).length, everyHost.length / 2);
    ok(box, ["uninstall"]);
    assert.deepEqual(listing(), before);
    for (const file of Object.values(SETTINGS)) assert.equal(box.read(file), content, file);
  }
});

Deno.test("a file of someone else's under our plugin's name is never replaced or removed", () => {
  using box = new Sandbox();
  const file = box.write("../.config/opencode/plugins/handback.ts", "export const mine = 1;\n");
  const { status, stderr } = box.run(["install", "--host", "opencode"]);
  assert.equal(status, 1);
  assert.match(stderr, /handback\.ts/);
  box.run(["uninstall", "--host", "opencode"]);
  assert.equal(box.read(file), "export const mine = 1;\n");
});

Deno.test("edits made in between survive, also across a reinstall and with the state lost", () => {
  using box = new Sandbox();
  box.write(CLAUDE, sample);
  ok(box, ["install"]);
  box.write(CLAUDE, box.read(CLAUDE).replace("opus", "haiku").replace(/"timeout": ?30/, '"timeout": 1'));
  assert.match(ok(box, ["install"]), /updated 1 hook /);
  ok(box, ["uninstall"]);
  assert.equal(box.read(CLAUDE), sample.replace("opus", "haiku"));
  ok(box, ["install"]);
  fs.rmSync(box.state, { recursive: true });
  ok(box, ["uninstall"]);
  assert.equal(box.read(CLAUDE), sample.replace("opus", "haiku"));
});

Deno.test("a bad file is refused at its line and column, and the other host is still installed", () => {
  const cases = [
    ['{\r\n  "a": 1\r\n  "b": 2\r\n}', /line 3, column 3: .*comma expected/],
    ['\ufeff{"a": ', /line 1, column 7/],
    ["[]", /line 1, column 1: .*must be an object/],
    ['{"hooks": null}', /line 1, column 11: "hooks" must be an object/],
    ['{"hooks": {"Stop": {}}}', /line 1, column 20: "Stop" must be an array/],
    ['{"hooks": {},\n "hooks": {}}', /line 2, column 2: .*twice/],
    [Buffer.from("\ufeff{}", "utf16le"), /line 1, column 1: .*UTF-16/],
    [Buffer.from("{}", "utf16le"), /UTF-16/],
    [Buffer.from('{\n"a": "é"}', "latin1"), /line 2, column 7: .*not UTF-8/],
  ];
  using box = new Sandbox();
  for (const [content, message] of cases) {
    const file = box.write(CLAUDE, content);
    const { status, stderr } = box.run(["install", ...BOTH]);
    assert.equal(status, 1);
    assert.match(stderr, message);
    assert.deepEqual(fs.readFileSync(file), Buffer.from(content));
    assert.match(stopCommand(box, CODEX), / hook codex$/);
    fs.rmSync(box.path(CODEX));
  }
  assert.equal(box.run(["uninstall"]).status, 1);
});

Deno.test("the user is warned of a file that the host cannot read, and of hooks that lose their trust", () => {
  using box = new Sandbox();
  box.write(CODEX, "\ufeff{ /* mine */ }");
  assert.match(ok(box, ["install"]), /Codex cannot read this file.*BOM.*comments/);
  box.write(CODEX, "{}");
  assert.doesNotMatch(ok(box, ["install"]), /Warning/);
  const hooks = hooksIn(box, CODEX);
  const theirs = { hooks: [{ type: "command", command: "say done" }] };
  hooks.Stop.push(theirs);
  box.write(CODEX, JSON.stringify({ hooks }));
  assert.match(ok(box, ["uninstall"]), /moves 1 other hook \(Stop: say done\).*\/hooks/);
  assert.deepEqual(hooksIn(box, CODEX), { Stop: [theirs] });
});

Deno.test("scopes, the hosts' own variables and --dry-run", () => {
  using box = new Sandbox();
  box.initRepo({ "src/a.txt": "a" });
  const env = { CLAUDE_CONFIG_DIR: box.path("../c"), CODEX_HOME: box.path("../x") };
  const before = fs.readdirSync(box.home);
  assert.match(ok(box, ["install", ...BOTH, "--dry-run"], { env }), /would add 16 hooks/);
  assert.deepEqual(fs.readdirSync(box.home), before);
  ok(box, ["install", ...BOTH], { env });
  assert.equal(box.run(["uninstall", "--dry-run"], { env }).stdout.match(/would remove/g).length, 2);
  assert.match(stopCommand(box, "../c/settings.json"), /claude$/);
  assert.match(stopCommand(box, "../x/hooks.json"), /codex$/);
  ok(box, ["install", ...BOTH, "--scope", "project"], { env, cwd: box.path("src") });
  assert.equal(box.git("status", "-suall"), "?? .claude/settings.json\n?? .codex/hooks.json\n");
  ok(box, ["uninstall", "--scope", "project"], { env });
  assert.deepEqual(fs.readdirSync(box.project).sort(), [".git", "src"]);
});

Deno.test("a link stays a link, the mode stays, and the backup is private", posix, () => {
  using box = new Sandbox();
  const real = box.write("../dotfiles/claude.json", sample);
  fs.chmodSync(real, 0o640);
  for (const [link, target] of [[CLAUDE, real], [CODEX, "../dotfiles/not-yet.json"]]) {
    fs.mkdirSync(dirname(box.path(link)));
    fs.symlinkSync(target, box.path(link));
  }
  const [, backup] = /Backup: (.*)/.exec(ok(box, ["install"]));
  assert.ok(backup.startsWith(box.state));
  assert.deepEqual([box.read(backup), fs.statSync(backup).mode & 0o777], [sample, 0o600]);
  assert.match(stopCommand(box, real), /claude$/);
  assert.match(stopCommand(box, "../dotfiles/not-yet.json"), /codex$/);
  assert.equal(fs.statSync(real).mode & 0o777, 0o640);
  ok(box, ["uninstall"]);
  assert.deepEqual(fs.readdirSync(dirname(real)), ["claude.json"]);
  for (const link of [CLAUDE, CODEX]) assert.ok(fs.lstatSync(box.path(link)).isSymbolicLink());
});

Deno.test("nothing changes when the file is read-only or no backup can be kept", () => {
  using box = new Sandbox();
  const file = box.write(CLAUDE, sample);
  const noState = box.run(["install"], { env: { HANDBACK_STATE_DIR: box.write("a-file", "") } });
  assert.match(noState.stderr, /no backup could be kept.*HANDBACK_STATE_DIR/);
  fs.chmodSync(file, 0o444);
  const readOnly = box.run(["install"]);
  assert.match(readOnly.stderr, /read-only\. Make it writable/);
  assert.deepEqual([noState.status, readOnly.status, box.read(file)], [1, 1, sample]);
});

Deno.test("the written command runs in sh", posix, () => {
  using box = new Sandbox();
  ok(box, ["install", "--host", "claude"]);
  const line = stopCommand(box, CLAUDE).replace(/hook claude$/, "--version");
  assert.match(spawnSync("/bin/sh", ["-c", line], { env: box.env, encoding: "utf8" }).stdout, /^handback \d/);
});

Deno.test("a renamed binary's hooks are updated in place after it has gone", compiled, () => {
  using box = new Sandbox();
  const renamed = copyBinary(box, "../it's here/hb");
  runAs(box, renamed, ["install", "--host", "codex"]);
  const old = stopCommand(box, CODEX);
  assert.equal(old, `'${box.home}/it'\\''s here/hb' hook codex`);
  fs.rmSync(renamed);
  assert.match(ok(box, ["install"]), /updated 11 hooks in/);
  assert.equal(hooksIn(box, CODEX).Stop.length, 1);
  assert.notEqual(stopCommand(box, CODEX), old);
  ok(box, ["uninstall"]);
  assert.equal(fs.existsSync(box.path(CODEX)), false);
});

Deno.test("a Homebrew install is named by a stable link, which then stays", compiled, () => {
  using box = new Sandbox();
  const keg = copyBinary(box, "../brew/Cellar/handback/1.0.0/bin/handback");
  fs.mkdirSync(box.path("../brew/opt"));
  fs.symlinkSync("../Cellar/handback/1.0.0", box.path("../brew/opt/handback"));
  runAs(box, keg, ["install", "--host", "claude"], { PATH: dirname(keg) });
  fs.symlinkSync(keg, join(box.bin, "handback"));
  runAs(box, keg, ["install", ...BOTH]);
  assert.equal(stopCommand(box, CLAUDE), `${box.home}/brew/opt/handback/bin/handback hook claude`);
  assert.equal(stopCommand(box, CODEX), `${box.bin}/handback hook codex`);
});
