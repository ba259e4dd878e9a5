// Entries for a project, which a team commits, and entries for the version of a host.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { Agent } from "../support/agent.ts";
import { findProgram, isWindows, launcher, Sandbox, underDeno } from "../support/sandbox.ts";
import { optionalTool } from "../support/tools.ts";

const posix = { ignore: isWindows || underDeno };
const script = (box, name, line) => fs.writeFileSync(join(box.bin, name), `#!/bin/sh\n${line}\n`, { mode: 0o755 });
const hooksIn = (box, file) => JSON.parse(box.read(file)).hooks;
const install = (box, host, ...flags) => assert.equal(box.run(["install", "--host", host, ...flags]).status, 0);

const SHELLS = [["sh", "-c"], ["bash", "-c"], ["zsh", "-c"], ["fish", "-c"], ["pwsh", "-NoProfile", "-Command"]];

for (const [name, ...flags] of SHELLS) {
  const shell = optionalTool(name);
  Deno.test(`in ${name}, a project's entry is silent without handback, and handles an event once`, {
    ignore: posix.ignore || !shell,
  }, () => {
    using box = new Sandbox();
    box.initRepo();
    for (const tool of ["cat", "dirname"]) fs.symlinkSync(findProgram(tool), join(box.bin, tool));
    install(box, "claude", "--scope", "project");
    assert.ok(!box.read(".claude/settings.json").includes(launcher[0]));
    const [{ hooks: [{ command }] }] = hooksIn(box, ".claude/settings.json").UserPromptSubmit;
    const run = (prompt) => {
      const input = JSON.stringify(new Agent(box).payload("UserPromptSubmit", { prompt }));
      const env = { ...box.env, LANG: "C.UTF-8" };
      const { status, stdout, stderr } = spawnSync(shell, [...flags, command], {
        cwd: box.project,
        env,
        input,
        encoding: "utf8",
      });
      return [status, stdout.trim(), stderr];
    };
    assert.deepEqual(run("Not installed"), [0, "", ""]);
    fs.symlinkSync(launcher[0], join(box.bin, "handback"));
    assert.deepEqual(run("By the project's entry"), [0, "{}", ""]);
    install(box, "claude");
    assert.deepEqual(run("Left to the user's entry"), [0, "{}", ""]);
    const { prompt, laterPrompts } = box.json(["show"]);
    assert.deepEqual([prompt, laterPrompts], ["By the project's entry", []]);
  });
}

Deno.test("doctor passes a project's entries alone and beside the user's, and says when PATH lacks us", posix, () => {
  using box = new Sandbox();
  fs.symlinkSync(findProgram("cat"), join(box.bin, "cat"));
  const failures = () => box.json(["doctor", "--host", "claude"]).checks.filter(({ status }) => status === "fail");
  install(box, "claude", "--scope", "project");
  assert.match(failures()[0].fix, /from PATH/);
  fs.symlinkSync(launcher[0], join(box.bin, "handback"));
  assert.deepEqual(failures(), []);
  install(box, "claude");
  assert.deepEqual(failures(), []);
});

Deno.test("a project's entries that name this binary become a team's, unless the host trusts them", posix, () => {
  using box = new Sandbox();
  for (
    const [host, file, stays] of [["codex", ".codex/hooks.json", true], ["claude", ".claude/settings.json", false]]
  ) {
    install(box, host);
    box.write(file, box.read(`../${file}`));
    install(box, host, "--scope", "project");
    assert.equal(box.read(file) === box.read(`../${file}`), stays, host);
    assert.equal(box.read(file).includes(launcher[0]), stays, host);
  }
});

Deno.test("only the events that the lowest version on PATH knows are registered", posix, () => {
  using box = new Sandbox();
  const has = (file) =>
    ["StopFailure", "Interrupt", "PreSkillShellCommand"].map((event) => event in hooksIn(box, file));
  const after = (version) => {
    script(box, "claude", `echo ${version}`);
    install(box, "claude");
    return has("../.claude/settings.json");
  };
  assert.deepEqual(after("unknown"), [true, false, false]);
  assert.deepEqual(after("2.1.358"), [true, true, true]);
  assert.deepEqual(after("unknown"), [true, true, true]);
  install(box, "claude", "--scope", "project");
  assert.deepEqual(has(".claude/settings.json"), [true, false, false]);
  assert.deepEqual(after("2.1.334"), [true, false, true]);
  assert.deepEqual(after("2.1.77"), [false, false, false]);
});

const canMount = process.platform === "linux" && spawnSync("unshare", ["-rm", "true"]).status === 0;

Deno.test("doctor finds a state folder on a network disk", { ignore: !canMount || underDeno }, () => {
  using box = new Sandbox();
  fs.mkdirSync(box.state, { recursive: true });
  const mounted = ["-rm", "sh", "-c", 'mount -t tmpfs server:/home "$0" && exec "$@"', box.state];
  const env = { ...box.env, PATH: "/usr/bin:/bin" };
  const { stdout } = spawnSync("unshare", [...mounted, ...launcher, "doctor", "--json"], { env, cwd: box.project });
  assert.match(JSON.parse(stdout).checks.find(({ name }) => name === "network").fix, /HANDBACK_STATE_DIR/);
});
