// Sessions that a release left in mid-turn go on under this version. Commands are only reported, never run.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { repoRoot } from "../../scripts/bun.ts";
import { Agent, assertBlocked, assertEnds, GOOD_REPORT } from "../support/agent.ts";
import { readCommands, readJsonFields } from "../support/interface.ts";
import { restoreMidTurn } from "../support/mid_turn.ts";
import { FAILING } from "../support/project.ts";
import { isWindows, Sandbox } from "../support/sandbox.ts";

const upgrades = join(repoRoot, "tests/fixtures/upgrades");
const UNTESTED = /No test has run on src\/sum\.js/;
const STALE = /src\/sum\.js changed since `npm test` passed/;
/** The call that the recording left open. */
const openCall = (agent, command) => agent.call("Bash", { command }, { tool_use_id: "open" });
const rowOf = (agent) => agent.sandbox.json(["board"]).find(({ session }) => session === agent.id);
const inboxOf = (agent) => agent.sandbox.json(["inbox"]).filter(({ session }) => session === agent.id);

/** The recorded edits add only a comment, and version 0.1 kept no texts, so the agent is not sent back for them. */
const assertUnverified = (agent, note) =>
  assert.match(assertEnds(agent, GOOD_REPORT, "unverified").systemMessage, note);

const CASES = [
  ["untested", "an edit still owes its tests and its report", (agent) => {
    assertBlocked(agent.stop("Done."), /No section/);
    assert.match(agent.show().testsNote, UNTESTED);
    agent.shell("npm test");
    assertEnds(agent, GOOD_REPORT, "passed");
    assert.partialDeepStrictEqual(agent.show(), { prompt: "Change the sums", changed: ["src/sum.js"] });
  }],
  ["open-call", "what an open call goes on to write is the agent's", (agent, box) => {
    box.write(join(agent.cwd, "src/sum.js"), FAILING);
    agent.finish(openCall(agent, "node gen.js"));
    assertBlocked(agent.stop(GOOD_REPORT), UNTESTED);
  }],
  ["open-run", "a run that was under way counts when it ends", (agent) => {
    agent.finish(openCall(agent, "npm test"));
    assertEnds(agent, GOOD_REPORT, "passed");
  }],
  ["stale-pass", "a pass before the last edit does not count", (agent) => {
    assertUnverified(agent, STALE);
  }],
  ["fresh-pass", "a pass with no later edit stands", (agent) => {
    assertEnds(agent, `${GOOD_REPORT} All tests pass.`, "passed");
    assert.deepEqual(agent.show().runs.map(({ command, outcome }) => [command, outcome]), [["npm test", "passed"]]);
  }],
  ["fresh-pass", "an edit after the upgrade voids a pass from before it", (agent) => {
    agent.write(join(agent.cwd, "src/sum.js"), FAILING);
    assertUnverified(agent, STALE);
  }],
  ["failed-run", "a failure still contradicts a claim", (agent) => {
    assertBlocked(agent.stop(`${GOOD_REPORT} All tests pass.`), /You say .*failed \(exit 1\)/);
  }],
  ["sent-back", "earlier blocks count towards the cap", (agent) => {
    agent.write(join(agent.cwd, "src/one.js"));
    assertBlocked(agent.stop(GOOD_REPORT), /No test has run/);
    agent.write(join(agent.cwd, "src/two.js"));
    assertEnds(agent, GOOD_REPORT, "unverified");
    assert.partialDeepStrictEqual(agent.show(), { outcome: "released", blocks: 3 });
  }],
  ["background-run", "a background run is waited for, and counts", (agent) => {
    assert.deepEqual(
      agent.stop("Waiting.", { background_tasks: [{ id: "task", type: "shell", status: "running" }] }),
      {},
    );
    agent.prompt(
      "<task-notification><tool-use-id>open</tool-use-id><status>completed</status>" +
        '<summary>Background command "npm test" completed (exit code 0)</summary></task-notification>',
    );
    assertEnds(agent, GOOD_REPORT, "passed");
  }],
  ["guard-code", "an open code can be granted, for one use", (agent, box, { stopped: { command, code } }) => {
    assert.match(inboxOf(agent)[0].detail, new RegExp(`handback allow ${code}`));
    assert.equal(box.run(["allow", code]).status, 0);
    const attempt = () => agent.shell(command, { fields: { permission_mode: "dontAsk" } });
    assert.deepEqual(attempt(), {});
    assert.equal(attempt().hookSpecificOutput.permissionDecision, "deny");
  }],
  ["permission-wait", "a wait shows until its call ends", (agent) => {
    assert.equal(rowOf(agent).state, "needs-input");
    assert.deepEqual(inboxOf(agent).map(({ kind, detail }) => [kind, detail]), [["permission", "make deploy"]]);
    agent.finish(openCall(agent, "make deploy"));
    assert.deepEqual([rowOf(agent).state, inboxOf(agent)], ["working", []]);
  }],
  ["fourth-turn", "a later turn owes nothing for the earlier ones, and keeps their pass", (agent) => {
    assertEnds(agent, GOOD_REPORT, "passed");
    const { prompt, changed, answers, runs } = agent.show();
    assert.deepEqual([prompt, changed, answers, runs], ["Now the readme", ["README.md"], [GOOD_REPORT], []]);
    agent.prompt("Subtract");
    agent.write(join(agent.cwd, "src/sum.js"), FAILING);
    assertBlocked(agent.stop(GOOD_REPORT), STALE);
  }],
  ["spooled-edit", "an edit in the spool owes its tests", (agent) => {
    assertUnverified(agent, UNTESTED);
  }],
  ["spooled-pass", "a pass in the spool counts, once", (agent) => {
    assertEnds(agent, GOOD_REPORT, "passed");
    assert.deepEqual([agent.show().changed, agent.show().runs.length], [["src/sum.js"], 1]);
  }],
  ["spooled-stale-pass", "a pass in the spool does not cover the edit after it", (agent) => {
    assertBlocked(agent.stop(GOOD_REPORT), STALE);
  }],
];

for (const version of fs.readdirSync(upgrades)) {
  const fixture = join(upgrades, version);

  for (const [id, name, play] of CASES) {
    // The recording has POSIX paths.
    Deno.test(`from ${version}: ${name}`, { ignore: isWindows }, () => {
      using box = new Sandbox();
      // A fixture holds no private key.
      box.expectErrors(/the log has a new key/);
      const recording = restoreMidTurn(box, fixture);
      const agent = new Agent(box, { id, cwd: join(box.home, id) });
      // Past the ids of the recorded calls.
      agent.calls = 100;
      play(agent, box, recording);
    });
  }

  Deno.test(`from ${version}: a bad file in the spool costs only itself`, { ignore: isWindows }, () => {
    using box = new Sandbox();
    box.expectErrors(/the log has a new key/, /held no usable event/);
    restoreMidTurn(box, fixture);
    box.write(join(box.state, "spool", "0-cut.json"), '{"host":"claude","ev');
    box.write(join(box.state, "spool", "0-null.json"), "null");
    assertUnverified(new Agent(box, { id: "spooled-edit", cwd: join(box.home, "spooled-edit") }), UNTESTED);
    assert.equal(fs.existsSync(join(box.state, "spool")), false);
  });

  const missing = (file, present) =>
    fs.readFileSync(join(fixture, file), "utf8").trim().split("\n").filter((line) => !present.includes(line));

  Deno.test(`every command and flag of ${version} is still there`, () => {
    assert.deepEqual(missing("commands.txt", readCommands()), []);
    using box = new Sandbox();
    assert.match(box.run(["--version"]).stdout, /\d+\.\d+\.\d+/);
  });

  Deno.test(`every JSON field of ${version} is still there, with its type`, () => {
    assert.deepEqual(missing("json-fields.txt", readJsonFields()), []);
  });
}
