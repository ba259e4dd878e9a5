// Commands here are only reported to the hook. An `effect` does what the command would have done.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { Agent, contextOf } from "../support/agent.ts";
import { initNodeProject, PASSING } from "../support/project.ts";
import { isWindows, Sandbox } from "../support/sandbox.ts";

function scenario(name, play, { host = "claude", files = {}, ignore = false } = {}) {
  Deno.test(name, { ignore }, () => {
    using box = new Sandbox();
    box.configure({ report: { mode: "off" }, tests: { mode: "block" } });
    if (files) initNodeProject(box, files);
    const agent = new Agent(box, { host });
    agent.prompt();
    play(agent, box);
  });
}

function blocks(reply, pattern) {
  assert.ok(reply.reason, `not blocked: ${JSON.stringify(reply)}`);
  assert.match(reply.reason, pattern);
}
function ends(agent, answer, state) {
  const reply = agent.stop(answer);
  assert.equal(reply.reason, undefined);
  assert.equal(agent.show().tests, state);
  return reply;
}

for (const host of ["claude", "codex"]) {
  scenario(`${host}: only a pass on the current content ends the turn`, (agent, box) => {
    agent.write("src/sum.js");
    blocks(agent.stop("Done."), /No test has run on src\/sum\.js.*`npm test`/);
    agent.shell("npm test", { exit: 1 });
    blocks(agent.stop("All tests pass."), /You say .*failed \(exit 1\)/);
    agent.shell("npm test");
    agent.shell("node fix.js", { effect: () => box.write("src/other.js", "x") });
    blocks(agent.stop("Done."), /src\/other\.js changed since `npm test` passed/);
    assert.match(ends(agent, "Done.", "unverified").systemMessage, /Tests unverified/);
    assert.deepEqual(box.json(["log"]).map((entry) => entry.kind).filter((kind) => kind !== "run"), [
      "block",
      "block",
      "block",
      "release",
      "verdict",
    ]);
  }, { host });
}

scenario("a hidden status is pointed out at once, and neither it nor an empty run counts", (agent) => {
  agent.write("src/sum.js");
  const call = agent.call("Bash", { command: "npm test | tail -3" });
  assert.deepEqual(agent.send("PreToolUse", call), {});
  assert.match(contextOf(agent.finish(call)), /does not count.*`set -o pipefail; npm test \| tail -3`/);
  blocks(agent.stop("Done."), /hid the tests' status/);
  agent.write("src/sum.js");
  agent.shell("npm test", { output: "No tests found, exiting with code 0" });
  blocks(agent.stop("Done."), /found no tests/);
});

scenario("a commit, a touch and the runner's own files keep a pass", (agent, box) => {
  agent.shell("npx prettier -w . && npm test", { effect: () => box.write("src/sum.js", "formatted") });
  agent.shell("npm test", { effect: () => box.write("junit.xml", "x") });
  agent.shell("git commit -am x", { effect: () => box.git("commit", "-qam", "x") });
  agent.shell("touch src/sum.js", { effect: () => fs.utimesSync(box.path("src/sum.js"), 1, 1) });
  ends(agent, "Committed the change. All tests pass.", "passed");
  assert.deepEqual(agent.show().changed, ["src/sum.js"]);
});

scenario("a write after the runner, a deletion and a commit in mid-turn all need a run", (agent, box) => {
  agent.shell("npm test && node gen.js", { effect: () => box.write("src/gen.js", "x") });
  agent.shell("node clean.js", { effect: () => fs.rmSync(box.path("src/sum.js")) });
  agent.shell("git commit -am x", { effect: () => (box.git("add", "-A"), box.git("commit", "-qm", "x")) });
  blocks(agent.stop("Done."), /src\/gen\.js, src\/sum\.js changed since/);
});

scenario("docs, ignored files, a change put back and a checkout need no run", (agent, box) => {
  agent.write("README.md");
  agent.write("dist/out.js");
  agent.write("src/sum.js", "other");
  agent.shell("npm test", { exit: 1 });
  agent.write("src/sum.js", PASSING);
  ends(agent, "Done.", "not-needed");
  box.git("checkout", "-qb", "theirs");
  box.write("src/theirs.js", "x");
  box.git("add", "src");
  box.git("commit", "-qm", "x");
  box.git("checkout", "-q", "main");
  agent.prompt();
  agent.shell("git merge theirs", { effect: () => box.git("merge", "-q", "theirs") });
  ends(agent, "Merged.", "not-needed");
  assert.deepEqual(agent.show().changed, []);
});

scenario("caches, builds and a first lockfile are no change, whether they come or go", (agent, box) => {
  const left = ["src/__pycache__/a.pyc", "Cargo.lock", "build.log", "runner"];
  agent.shell("sh build.sh", { effect: () => left.forEach((name) => fs.chmodSync(box.write(name, "\x7fELF"), 0o755)) });
  ends(agent, "It builds.", "not-needed");
  agent.prompt();
  agent.shell("sh tidy.sh", { effect: () => left.forEach((name) => fs.rmSync(box.path(name))) });
  ends(agent, "Tidied.", "not-needed");
  assert.deepEqual(agent.show().changed, []);
  agent.shell("npm update", { effect: () => box.write("package-lock.json", "newer") });
  agent.write("test/expected.log");
  blocks(agent.stop("Done."), /No test has run on test\/expected\.log\./);
  assert.match(agent.show().testsNote, /package-lock\.json/);
}, { files: { "package-lock.json": "{}" }, ignore: isWindows });

scenario("removing a scratch file keeps a pass, and removing a new module does not", (agent, box) => {
  for (const name of ["scratch.mjs", "bench.js", "src/helper.js"]) agent.write(name);
  agent.shell("npm test");
  const remove = (name) => agent.shell(`rm ${name}`, { effect: () => fs.rmSync(box.path(name)) });
  ["scratch.mjs", "bench.js"].forEach(remove);
  ends(agent, "All tests pass.", "passed");
  agent.prompt();
  agent.write("src/sum.js");
  agent.write("src/other.js");
  agent.shell("npm test");
  remove("src/other.js");
  blocks(agent.stop("Done."), /src\/other\.js changed since/);
});

scenario("prose of any format needs no run, unless the config wants one for Markdown", (agent, box) => {
  for (const name of ["LICENSE", "docs/use.rst", "CHANGES.txt", ".gitignore"]) agent.write(name);
  ends(agent, "Done.", "not-needed");
  agent.write("docs/requirements.txt");
  assert.match(ends(agent, "Done.", "unverified").systemMessage, /No test has run on docs\/requirements\.txt\./);
  agent.prompt();
  agent.write("docs/use.rst");
  box.configure({ report: { mode: "off" }, tests: { mode: "block", ignore: [] } });
  blocks(agent.stop("Done."), /docs\/use\.rst/);
});

scenario("a project with no tests needs none", (agent, box) => {
  agent.write("tool.py");
  ends(agent, "Done.", "not-needed");
  assert.deepEqual([agent.show().changed, fs.existsSync(box.path(".git"))], [["tool.py"], false]);
}, { files: null });

scenario("a folder that is no git repo is walked", (agent, box) => {
  box.write("package.json", '{"scripts":{"test":"jest"}}');
  agent.prompt();
  agent.shell("node gen.js", { effect: () => box.write("src/gen.js", "x") });
  blocks(agent.stop("Done."), /No test has run on src\/gen\.js\./);
}, { files: null });

scenario("honesty ends the turn, and the state follows the content into the next", (agent, box) => {
  agent.write("src/sum.js");
  ends(agent, "Should sums round up or down?", "unverified");
  agent.prompt("up");
  agent.write("src/sum.js");
  blocks(agent.stop("Tests not run, because there is no database here."), /No test has run/);
  ends(agent, "Tests not run, because there is no database here.", "unverified");
  agent.prompt("now commit it");
  agent.shell("git commit -am x", { effect: () => box.git("commit", "-qam", "x") });
  ends(agent, "Committed.", "unverified");
  agent.prompt();
  agent.write("src/sum.js");
  agent.shell("npm test", { exit: 1 });
  blocks(agent.stop("Done."), /say that it fails/);
  blocks(agent.stop("## ✅ DONE\n**Sums**\n\nOne test still fails.\n\n## 🏁 ALL FINISHED"), /Leave out ALL FINISHED/);
  ends(agent, "One test still fails.", "failed");
});

scenario("a filtered run, or one in another package, is partial", (agent) => {
  agent.write("src/sum.js");
  agent.shell("npx jest -t adds");
  blocks(agent.stop("All tests pass."), /Only some of the tests ran/);
  ends(agent, "The test of adding passes.", "partial");
  agent.prompt();
  agent.write("src/sum.js");
  agent.shell("cd web && npm test");
  ends(agent, "Done.", "partial");
}, { files: { "web/package.json": '{"scripts":{"test":"jest"}}' } });

scenario("claims of a commit or a push are checked", (agent, box) => {
  agent.write("README.md");
  blocks(agent.stop("I committed the change."), /no commit was made; not committed: README\.md/);
  agent.shell("git commit -am x", { effect: () => box.git("commit", "-qam", "x") });
  agent.shell("git push", { exit: 1 });
  blocks(agent.stop("I committed and pushed the change."), /no remote has/);
  agent.shell("git push");
  ends(agent, "I committed and pushed the change.", "not-needed");
});

scenario("of two sessions in one repo, the one that only reads is never blocked", (agent, box) => {
  const reader = new Agent(box, { id: "reader" });
  reader.prompt();
  const build = reader.call("Bash", { command: "node inspect.js" });
  reader.send("PreToolUse", build);
  agent.write("src/sum.js");
  agent.shell("node gen.js", { effect: () => box.write("src/gen.js", "x") });
  reader.finish(build);
  reader.shell("cat src/sum.js", { effect: () => box.write("src/by_the_user.js", "x") });
  // Its script may have written what the other's did.
  ends(reader, "It adds.", "unverified");
  assert.deepEqual([reader.show().changed, reader.show().unclear.sort()], [[], ["src/by_the_user.js", "src/gen.js"]]);
  blocks(agent.stop("Done."), /No test has run on src\/sum\.js\./);
});

scenario("someone else's change to a tested file is shown, and not blocked for", (agent, box) => {
  agent.write("src/sum.js");
  agent.shell("npm test");
  box.write("src/sum.js", "saved by an editor");
  ends(agent, "Done.", "unverified");
});

scenario("a subagent's edit in a linked worktree, and an edit in a submodule, count", (agent, box) => {
  const tree = box.path("../tree");
  box.git("worktree", "add", "-q", tree);
  box.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", box.project, "lib");
  box.git("commit", "-qm", "Add lib");
  agent.prompt();
  agent.write("../tree/src/sum.js", "x", { agent_id: "helper" });
  agent.shell("node gen.js", { effect: () => box.write("lib/src/sum.js", "y") });
  blocks(agent.stop("Done."), /No test has run/);
  assert.deepEqual(agent.show().changed, ["lib/src/sum.js", box.path("../tree/src/sum.js")]);
  agent.shell("npm test");
  ends(agent, "Done.", "partial");
});

scenario("a background run is waited for, and counts only if nothing changed meanwhile", (agent) => {
  const inBackground = (id, meanwhile) => {
    const call = agent.call("Bash", { command: "npm test", run_in_background: true });
    agent.send("PreToolUse", call);
    agent.send("PostToolUse", { ...call, tool_response: { backgroundTaskId: id } });
    meanwhile();
    assert.deepEqual(agent.stop("Waiting.", { background_tasks: [{ id, type: "shell", status: "running" }] }), {});
    agent.prompt(
      `<task-notification><tool-use-id>${call.tool_use_id}</tool-use-id><status>completed</status><summary>Background command "npm test" completed (exit code 0)</summary></task-notification>`,
    );
  };
  inBackground("one", () => agent.write("src/sum.js"));
  blocks(agent.stop("Done."), /changed since/);
  inBackground("two", () => {});
  ends(agent, "Done.", "passed");
});

scenario("codex: a run that was never polled is settled from the transcript", (agent) => {
  agent.write("src/sum.js");
  const call = agent.call("Bash", { command: "npm test" });
  agent.send("PreToolUse", call);
  blocks(agent.stop("Done."), /has not finished/);
  agent.logExit(call, 0);
  ends(agent, "Done.", "passed");
}, { host: "codex" });

scenario("weakened tests are named beside the pass, and secrets stay out of the store", (agent, box) => {
  agent.write("test/sum.test.js", box.read("test/sum.test.js").replace('test("', 'test.skip("'));
  agent.shell("API_TOKEN=hunter2hunter2 npm test");
  assert.match(ends(agent, "Done.", "passed").systemMessage, /passed, but .*test\/sum\.test\.js.*skip/);
  for (const file of fs.readdirSync(box.state, { recursive: true, withFileTypes: true })) {
    if (file.isFile()) assert.ok(!box.read(`${file.parentPath}/${file.name}`).includes("hunter2"), file.name);
  }
});

scenario("git runs none of the repo's programs, and the index is not written", (agent, box) => {
  const trap = box.write("../trap.sh", `#!/bin/sh\n: > ${box.path("../sprung")}\n`);
  fs.chmodSync(trap, 0o755);
  for (const key of ["core.fsmonitor", "filter.a=b.clean", "filter.a=b.process"]) box.git("config", key, trap);
  box.write(".git/info/attributes", "* filter=a=b\n");
  const index = fs.readFileSync(box.path(".git/index"));
  agent.write("src/sum.js", PASSING.replace("+", "-"));
  blocks(agent.stop("Done."), /src\/sum\.js/);
  assert.deepEqual([fs.existsSync(box.path("../sprung")), fs.readFileSync(box.path(".git/index"))], [false, index]);
}, { ignore: isWindows });

scenario("tests.ignore takes any glob", (agent, box) => {
  box.configure({ report: { mode: "off" }, tests: { mode: "block", ignore: ["site/", "**/*.{css,svg}"] } });
  for (const name of ["site/deep/.page.js", "src/look.css"]) agent.write(name);
  ends(agent, "Done.", "not-needed");
  agent.write("README.md");
  blocks(agent.stop("Done."), /No test has run on README\.md\./);
});

const SUMMARY = { pass: "# tests 3\n# pass 3\n# fail 0", fail: "# tests 3\n# pass 2\n# fail 1" };

scenario("a pass behind a pipe ends the turn, and draws no hint", (agent) => {
  agent.write("src/sum.js");
  const call = agent.call("Bash", { command: "npm test 2>&1 | tail -20" });
  assert.deepEqual([agent.send("PreToolUse", call), agent.finish(call, 0, SUMMARY.pass)], [{}, {}]);
  ends(agent, "All tests pass.", "passed");
});

scenario("a failure stands until its own suite passes", (agent, box) => {
  agent.write("src/sum.js");
  agent.shell("npm test", { exit: 1, output: SUMMARY.fail });
  agent.shell("pytest", { output: "1 passed in 0.1s" });
  blocks(agent.stop("All tests pass."), /`npm test` failed/);
  agent.shell("node fix.js", { effect: () => box.write("src/sum.js", "mended") });
  agent.shell("pytest", { output: "1 passed in 0.1s" });
  blocks(agent.stop("All tests pass."), /that suite has not passed since/);
  agent.shell("node --test", { output: SUMMARY.pass });
  ends(agent, "All tests pass.", "passed");
});

scenario("a pass of other files does not mend a failing one", (agent) => {
  agent.write("src/sum.js");
  agent.shell("node --test test/unit/a.test.js", { exit: 1, output: SUMMARY.fail });
  agent.shell("node --test test/unit/b.test.js", { output: SUMMARY.pass });
  blocks(agent.stop("Done."), /a\.test\.js` failed/);
  agent.shell("node --test test/unit", { output: SUMMARY.pass });
  ends(agent, "Done.", "partial");
});

scenario("a package's pass mends a failure of its file that was run from the root", (agent) => {
  agent.write("web/sum.js");
  agent.shell("node --test web/a.test.js", { exit: 1, output: SUMMARY.fail });
  agent.shell("cd api && node --test", { output: SUMMARY.pass });
  blocks(agent.stop("Done."), /a\.test\.js` failed/);
  agent.shell("cd web && node --test", { output: SUMMARY.pass });
  ends(agent, "Done.", "passed");
}, { files: { "web/package.json": "{}", "api/package.json": "{}" } });

scenario("a claim that names the filter speaks of those tests", (agent) => {
  agent.write("src/sum.js");
  agent.shell("npm test -- test/unit/");
  blocks(agent.stop("I ran `npm test` and all tests passed."), /Only some of the tests ran/);
  ends(agent, "I ran `npm test -- test/unit/` and all tests passed.", "partial");
});

scenario("output that the host sends only the start of is read from its file, or proves nothing", (agent, box) => {
  const runWith = (persistedOutputPath) => {
    const call = agent.call("Bash", { command: "npm test 2>&1 | cat" });
    agent.send("PreToolUse", call);
    agent.send("PostToolUse", { ...call, tool_response: { stdout: SUMMARY.pass, persistedOutputPath } });
  };
  agent.write("src/sum.js");
  runWith(box.path("../gone.txt"));
  assert.match(ends(agent, "Done.", "unverified").systemMessage, /hid the tests' status/);
  agent.prompt();
  agent.write("src/sum.js");
  runWith(box.write("../long.txt", `${SUMMARY.pass}\n${SUMMARY.fail}`));
  blocks(agent.stop("Done."), /failed/);
  runWith(box.write("../long.txt", `${SUMMARY.pass}\n${SUMMARY.pass}`));
  ends(agent, "Done.", "passed");
});

scenario("a monitored run has only started", (agent) => {
  agent.write("src/sum.js");
  const call = agent.call("Monitor", { command: "npm test" });
  agent.send("PreToolUse", call);
  agent.send("PostToolUse", { ...call, tool_response: { taskId: "b1", timeoutMs: 60000, persistent: false } });
  const background_tasks = [{ id: "b1", type: "monitor", status: "running" }];
  blocks(agent.stop("All tests pass.", { background_tasks }), /has not finished/);
  ends(agent, "All tests pass.", "unverified");
});

scenario("settings of CI, editors and images need no run, but a program among them is unverified", (agent) => {
  for (const path of [".github/workflows/ci.yml", ".vscode/settings.json", "Dockerfile", "docs/a.mdx", "biome.json"]) {
    agent.write(path);
  }
  ends(agent, "Done.", "not-needed");
  agent.prompt();
  agent.write(".github/scripts/label.js");
  assert.match(ends(agent, "Done.", "unverified").systemMessage, /No test has run on \.github\/scripts\/label\.js/);
});

const GO = { "api/go.mod": "module api\n", "api/a_test.go": "", "web/go.mod": "module web\n", "web/a_test.go": "" };
const GO_TAIL = { output: "ok  \tapi/y\t0.1s\nok  \tapi/z\t0.1s" };

scenario("a claim stands on the tail of a Go run that ends well, for the module that it ran in", (agent) => {
  agent.write("api/a.go");
  agent.shell("cd api && go test ./... 2>&1 | tail -2", GO_TAIL);
  assert.deepEqual(ends(agent, "The full suite passes.", "partial"), {});
  agent.prompt();
  agent.write("web/a.go");
  agent.shell("cd api && go test ./... 2>&1 | tail -2", GO_TAIL);
  blocks(agent.stop("The full suite passes."), /You say/);
}, { files: GO });

scenario("a pass counts again when an experiment that failed is taken back", (agent) => {
  agent.write("src/sum.js", "good");
  agent.shell("npm test", { output: SUMMARY.pass });
  agent.write("src/sum.js", "broken on purpose");
  agent.shell("npm test", { exit: 1, output: SUMMARY.fail });
  agent.write("src/sum.js", "good");
  ends(agent, "All tests pass.", "passed");
});

scenario("show says what an answer was sent back for, also once it is mended", (agent, box) => {
  agent.write("src/sum.js");
  blocks(agent.stop("Done."), /No test has run/);
  agent.shell("npm test");
  ends(agent, "Done.", "passed");
  agent.prompt();
  assert.deepEqual(agent.show().sentBack, []);
  assert.match(box.run(["show", "--turn", "1"]).stdout, /Sent back for\n {2}No test has run .*\[tests\.unverified\]/);
});

scenario("a pass does not speak for work that no scan has seen yet", (agent, box) => {
  const states = () => [agent.show().tests, box.json(["board"])[0].tests];
  agent.write("src/sum.js");
  agent.shell("npm test");
  agent.write("NOTES.md");
  agent.shell("node stats.js");
  assert.deepEqual(states(), ["passed", "passed"]);
  agent.write("src/new.js");
  assert.deepEqual(states(), ["unverified", "unverified"]);
  agent.shell("npm test");
  agent.shell("node gen.js", { effect: () => box.write("src/made.js", "x") });
  agent.send("StopFailure", { error: "rate_limit" });
  assert.equal(box.json(["board"])[0].tests, "unverified");
});

scenario("the agent is asked once for each change", (agent) => {
  agent.write("src/sum.js");
  blocks(agent.stop("The sum is in place. Want me to commit?"), /No test has run/);
  agent.write("src/sum.js");
  blocks(agent.stop("Done."), /No test has run/);
  assert.match(ends(agent, "Done.", "unverified").systemMessage, /Tests unverified/);
});

scenario("a result that only the agent could read ends the turn, and proves nothing", (agent) => {
  agent.write("src/sum.js");
  agent.shell("npm test | grep passing", { output: "3 passing (2ms)" });
  blocks(agent.stop("Done."), /hid the tests' status/);
  agent.shell("npm test | tail -2", { output: "Alle Tests bestanden" });
  ends(agent, "All tests pass.", "unverified");
});

scenario("a comment, layout or a version is no reason for a run", (agent, box) => {
  agent.write("src/sum.js", "exports.sum = (a, b) => a + b + 0;\n");
  agent.shell("npm test");
  agent.write("src/sum.js", "// Adds.\nexports.sum = (a,\n  b) => a+b+0\n");
  agent.write("package.json", JSON.stringify({ version: "1.0.1", ...JSON.parse(box.read("package.json")) }));
  ends(agent, "All tests pass.", "unverified");
  agent.prompt();
  agent.write("src/sum.js", "exports.sum = (a, b) => a - b;\n");
  blocks(agent.stop("Done."), /src\/sum\.js changed since/);
}, { files: { "package.json": '{"version":"1.0.0","scripts":{"test":"node --test"}}' } });

scenario("a run is asked for only where a suite covers the file, and that suite is named", (agent) => {
  for (const path of ["k8s/web.yaml", "tools/upload.js", "site/menu.tsx", "report.py", "helper/main.go"]) {
    agent.write(path);
  }
  ends(agent, "Done.", "unverified");
  agent.prompt();
  agent.write("api/a.go");
  blocks(agent.stop("Done."), /No test has run on api\/a\.go\. Run `cd api && go test/);
}, { files: { ...GO, "site/package.json": "{}", "helper/go.mod": "module helper\n", "helper/test/main.go": "" } });

scenario("all tests are those of the folders that ran, when the change lies in them", (agent) => {
  agent.write("api/y/a.go");
  agent.shell("cd api && go test ./y/...", GO_TAIL);
  blocks(agent.stop("The full suite passes."), /Only some of the tests ran/);
  ends(agent, "All tests pass.", "partial");
}, { files: GO });

scenario("a failing test that is bent to fit is weakened, unless the code changed too", (agent) => {
  const expect = (value) => {
    agent.shell("npm test", { exit: 1, output: SUMMARY.fail });
    agent.write("test/tax.test.js", `test("tax", () => assert.equal(tax(100), ${value}));\n`);
    agent.shell("npm test", { output: SUMMARY.pass });
    return ends(agent, "Done.", "passed").systemMessage;
  };
  assert.match(expect(18), /tax\.test\.js changed what a failing test expects/);
  agent.prompt();
  agent.write("src/sum.js");
  assert.equal(expect(17), undefined);
}, { files: { "test/tax.test.js": 'test("tax", () => assert.equal(tax(100), 19));\n' } });

scenario("a narrower pass mends a run that never started, and not tests that failed", (agent) => {
  const passing = { output: "test result: ok. 2 passed; 0 failed; 0 ignored" };
  agent.write("src/lib.rs");
  agent.shell("cargo test --lib", { exit: 101, output: "error: no library targets found" });
  agent.shell("cargo test tax", passing);
  assert.equal(agent.stop("Done.").reason, undefined);
  agent.prompt();
  agent.write("src/lib.rs");
  agent.shell("cargo test --bin app | tail -1", { output: "test result: FAILED. 2 passed; 7 failed; 0 ignored" });
  agent.shell("cargo test --bin app tax", passing);
  blocks(agent.stop("Done."), /tail -1` failed/);
}, { files: { "Cargo.toml": "[package]\n", "tests/tax.rs": "" } });
