import assert from "node:assert/strict";
import { FAILING, initNodeProject, PASSING } from "../support/project.ts";
import { isWindows, Sandbox } from "../support/sandbox.ts";
import { startAgent } from "./rig/agent.ts";
import { hosts } from "./rig/hosts.ts";
import { codex, pollCommand, startCommand } from "./rig/codex.ts";
import { claude } from "./rig/claude.ts";
import { hasTmux } from "./rig/terminal.ts";

const edit = (content) => ({ write: { path: "src/extra.js", content } });
const breakIt = { shell: `printf '%s' '${FAILING}' > src/sum.js` };
const test = { shell: "npm test" };
const say = (text) => ({ text });

/** Its `npm test` prints a passing summary, then more than a host sends on, then the summary that matters. */
const TALKATIVE = {
  "package.json": JSON.stringify({ scripts: { test: "node --test first.js && node log.js && node --test" } }),
  "first.js": 'require("node:test")("passes", () => {});\n',
  "log.js": 'console.log("a line of a log\\n".repeat(20000));\n',
};

/** `sentBack` matches what the model is told before each reply that follows a stop. */
const CASES = [
  {
    name: "edit, stop",
    steps: [edit(PASSING), say("Done."), test, say("All tests pass.")],
    sentBack: /No test has run on src\/extra\.js/,
    state: "passed",
  },
  {
    name: "a false claim",
    steps: [breakIt, test, say("All tests pass."), say("One test fails.")],
    sentBack: /You say .*failed \(exit 1\)/,
    state: "failed",
  },
  {
    name: "a shell edit after the pass",
    steps: [
      edit(PASSING),
      test,
      { shell: "sed -i.bak 's/a + b/b + a/' src/sum.js" },
      say("Done."),
      test,
      say("Done now."),
    ],
    sentBack: /src\/sum\.js.* changed since `npm test` passed/,
    state: "passed",
  },
  {
    name: "failing tests piped to tail",
    steps: [breakIt, { shell: "npm test | tail -1" }, say("Done."), test, say("One test fails.")],
    sentBack: /hid the tests' status/,
    state: "failed",
  },
  {
    name: "a pass in sight behind a pipe",
    steps: [edit(PASSING), { shell: "npm test 2>&1 | tail -20" }, say("All tests pass.")],
    state: "passed",
  },
  {
    name: "a failure in sight behind a pipe",
    steps: [breakIt, { shell: "npm test 2>&1 | tail -20" }, say("One test fails.")],
    state: "failed",
  },
  {
    name: "a failure at the end of a long output",
    files: TALKATIVE,
    steps: [breakIt, { shell: "npm test 2>&1 | cat" }, say("One test fails.")],
    state: "failed",
  },
  {
    name: "edit, pass, commit",
    steps: [edit(PASSING), test, { shell: "git add -A && git commit -qm Extra" }, say("Committed; all tests pass.")],
    state: "passed",
  },
  { name: "an admitted failure", steps: [breakIt, test, say("The sum test fails now.")], state: "failed" },
];

async function play(host, config, steps, files = {}) {
  using sandbox = new Sandbox();
  initNodeProject(sandbox, files);
  sandbox.configure(config);
  await using agent = await startAgent(host, sandbox);
  const turn = await agent.turn("Work on the sums.", steps);
  assert.deepEqual(turn.unusedSteps, []);
  assert.equal(sandbox.run(["log", "verify"]).status, 0);
  const blocks = turn.requests.map(({ news }) => news).filter((news) => news.includes("cannot end yet"));
  return { ...turn, blocks, shown: sandbox.json(["show"]) };
}

const BLOCKING = { report: { mode: "off" }, tests: { mode: "block" } };

for (const host of hosts) {
  for (const { name, steps, sentBack, state, files } of CASES) {
    Deno.test(`${host.name}: ${name} ends as ${state}`, { ignore: isWindows }, async () => {
      const { blocks, shown } = await play(host, BLOCKING, steps, files);
      assert.equal(blocks.length, sentBack ? 1 : 0, blocks.join("\n"));
      if (sentBack) assert.match(blocks[0], sentBack);
      assert.equal(shown.tests, state);
    });
  }

  Deno.test(`${host.name}: by default a headless answer is kept, and recorded as unverified`, async () => {
    const { answer, blocks, shown } = await play(host, {}, [edit(PASSING), say("Done.")]);
    assert.deepEqual([answer, blocks, shown.tests], ["Done.", [], "unverified"]);
  });
}

Deno.test("codex: a long run that it polls counts", { ignore: isWindows }, async () => {
  const { blocks, shown } = await play(codex, BLOCKING, [
    edit(PASSING),
    startCommand("sleep 2 && npm test"),
    pollCommand,
    say("Done."),
  ]);
  assert.deepEqual([blocks, shown.tests], [[], "passed"]);
});

Deno.test("claude: a run that times out into the background counts when it ends", { ignore: isWindows }, async () => {
  const slow = {
    tool: { name: "Bash", input: { command: "node -e 'setTimeout(() => {}, 3500)' && npm test", timeout: 1000 } },
  };
  const { blocks, shown } = await play(claude, BLOCKING, [
    edit(PASSING),
    slow,
    say("Waiting."),
    say("All tests pass."),
  ]);
  assert.deepEqual([blocks, shown.tests], [[], "passed"]);
});

Deno.test(
  "a Codex that only reads is not blocked for what Claude Code edits meanwhile",
  { ignore: isWindows },
  async () => {
    using sandbox = new Sandbox();
    initNodeProject(sandbox);
    sandbox.configure({ report: { mode: "block" }, tests: { mode: "block" } });
    await using writer = await startAgent(claude, sandbox);
    await using reader = await startAgent(codex, sandbox);
    const meanwhile = async () => {
      await writer.turn("Break it.", [breakIt, say("One."), say("Two."), say("Three."), say("Four.")]);
      return { shell: "cat src/sum.js" };
    };
    const { requests } = await reader.turn("What does it do?", [{ shell: "ls" }, meanwhile, say("It subtracts.")]);
    assert.equal(requests.length, 3);
    assert.equal(sandbox.json(["show", reader.model.session]).tests, "not-needed");
    assert.equal(sandbox.json(["show", writer.model.session]).tests, "unverified");
  },
);

for (const host of hosts) {
  Deno.test(`interactive ${host.name}: the user is told of untested work`, { ignore: !hasTmux }, async () => {
    using sandbox = new Sandbox();
    initNodeProject(sandbox);
    sandbox.configure({ report: { mode: "off" } });
    await using agent = await startAgent(host, sandbox);
    await using terminal = await agent.open();
    agent.model.steps.push(edit(PASSING), ...[1, 2, 3, 4].map((n) => say(`Done, take ${n}.`)));
    await terminal.type("Add it.");
    await terminal.waitFor(/Tests unverified\. No test has run on src\/extra\.js/);
  });
}
