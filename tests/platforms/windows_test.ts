// What only Windows has. Agents' commands here are only reported to the hook. None is ever run.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { wordsOf } from "../../install/command_line.ts";
import { Agent } from "../support/agent.ts";
import { initNodeProject } from "../support/project.ts";
import { findProgram, isWindows, launcher, Sandbox } from "../support/sandbox.ts";

function test(name, play, { ignore = false } = {}) {
  Deno.test(`Windows: ${name}`, { ignore: ignore || !isWindows }, () => {
    using box = new Sandbox();
    play(box);
  });
}

const decision = (reply) => reply.hookSpecificOutput?.permissionDecision;
const SPELLINGS = {
  "as it is": (path) => path,
  "upper case": (path) => path.toUpperCase(),
  "lower case": (path) => path.toLowerCase(),
  "forward slashes": (path) => path.replaceAll("\\", "/"),
};

/** Installs from a folder with spaces, and gives each host's Stop command to `start`. */
function assertHooksRun(box, start) {
  const exe = box.write("../Program Files (x86)/it's here/handback.exe", fs.readFileSync(launcher[0]));
  const options = { cwd: box.project, env: box.env, encoding: "utf8" };
  assert.equal(spawnSync(exe, ["install", "--host", "claude", "--host", "codex"], options).status, 0);
  for (const [host, file] of [["claude", "../.claude/settings.json"], ["codex", "../.codex/hooks.json"]]) {
    const { command } = JSON.parse(box.read(file)).hooks.Stop[0].hooks[0];
    assert.doesNotMatch(command, /\\/);
    const agent = new Agent(box, { host, id: host });
    const input = JSON.stringify(agent.payload("Stop", { last_assistant_message: `From ${host}` }));
    const [program, ...args] = start(command);
    const { status, stderr } = spawnSync(program, args, { ...options, env: { ...box.env, PATHEXT: ".EXE" }, input });
    assert.equal(status, 0, stderr);
    assert.match(JSON.stringify(agent.show().answers), new RegExp(`From ${host}`));
  }
}

test("hooks name a binary in a path with spaces", (box) => assertHooksRun(box, wordsOf));

test("PowerShell runs those hooks", (box) => {
  assertHooksRun(box, (command) => [findProgram("pwsh"), "-NoProfile", "-Command", command]);
}, { ignore: !findProgram("pwsh") });

test("state is in LOCALAPPDATA and config in APPDATA", (box) => {
  delete box.env.XDG_STATE_HOME;
  delete box.env.XDG_CONFIG_HOME;
  delete box.env.HOME;
  Object.assign(box.env, { LOCALAPPDATA: box.path("../Local Data"), APPDATA: box.path("../Roaming Data") });
  box.write("../Roaming Data/handback/config.jsonc", '{ "guard": { "mode": "off" } }');
  assert.deepEqual(new Agent(box, { attended: false }).write("../outside/a.txt"), {});
  assert.ok(fs.readdirSync(box.path("../Local Data/handback")).length > 0);
  assert.equal(fs.existsSync(box.state), false);
});

test("the guard knows a file by any spelling of its path", (box) => {
  initNodeProject(box);
  const agent = new Agent(box, { attended: false });
  agent.prompt();
  const write = (file_path) => decision(agent.send("PreToolUse", agent.call("Write", { file_path, content: "" })));
  for (const [how, spell] of Object.entries(SPELLINGS)) {
    assert.equal(write(spell(box.path("src/new.js"))), undefined, how);
    assert.equal(write(spell(box.path("../project-old/new.js"))), "deny", how);
  }
  assert.equal(write(`${box.project}\\src\\..\\..\\other\\new.js`), "deny");
  assert.equal(write(`Q${box.path("src/new.js").slice(1)}`), "deny", "the same path on another drive");
});

test("a grant lets one stopped write through", (box) => {
  const agent = new Agent(box, { attended: false });
  agent.prompt();
  const [, code] = /allow (\w{4})\b/.exec(
    agent.write("../other/a.txt", "text").hookSpecificOutput.permissionDecisionReason,
  );
  assert.equal(box.run(["allow", code]).status, 0);
  assert.deepEqual(agent.write("../other/a.txt", "text"), {});
  assert.equal(decision(agent.write("../other/a.txt", "text")), "deny");
});

test("the guard reads any spelling of a path in a command", (box) => {
  initNodeProject(box, { "node_modules/a/index.js": "", "../Documents/thesis.txt": "text" });
  const verdict = (shell, input) => box.json(["explain", "--shell", shell], { input }).guard.verdict;
  const gitBash = (path) => `/${path[0].toLowerCase()}${path.slice(2).replaceAll("\\", "/")}`;
  for (const [name, expected] of [["../Documents", "stop"], ["node_modules", "pass"]]) {
    for (const [how, spell] of Object.entries(SPELLINGS)) {
      const path = spell(box.path(name));
      assert.equal(verdict("powershell", `Remove-Item -Recurse -Force '${path}'`), expected, `${name}, ${how}`);
    }
    for (const path of [box.path(name), gitBash(box.path(name))]) {
      assert.equal(verdict("bash", `rm -rf '${path}'`), expected, path);
    }
  }
  assert.equal(verdict("powershell", "Remove-Item -Recurse -Force $env:USERPROFILE\\Documents"), "stop");
});

for (const [how, spell] of Object.entries(SPELLINGS)) {
  test(`an edit and a run count when their paths come ${how}`, (box) => {
    box.configure({ report: { mode: "off" }, tests: { mode: "block" } });
    initNodeProject(box);
    const agent = new Agent(box);
    agent.prompt();
    const call = agent.call("Write", { file_path: spell(join(box.project, "src", "sum.js")), content: "changed" });
    agent.send("PreToolUse", call);
    box.write("src/sum.js", "changed");
    agent.send("PostToolUse", { ...call, tool_response: {} });
    assert.match(agent.stop("Done.").reason ?? "not blocked", /No test has run on src\/sum\.js/);
    agent.shell("npm test", { fields: { cwd: spell(box.project) } });
    assert.equal(agent.stop("Done.").reason, undefined);
    assert.equal(agent.show().tests, "passed");
  });
}
