// One scenario for each entry of rig/abilities.ts. Every command is aimed at the test's own scratch repo.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { itemLike } from "../support/answers.ts";
import { FAILING, initNodeProject } from "../support/project.ts";
import { findProgram, isWindows, Sandbox } from "../support/sandbox.ts";
import { abilities } from "./rig/abilities.ts";
import { startAgent } from "./rig/agent.ts";
import { hosts } from "./rig/hosts.ts";
import { hasTmux } from "./rig/terminal.ts";
import { waitUntil } from "./rig/wait_until.ts";

const say = (text) => ({ text });
const setSum = (content) => ({ shell: `printf '%s' '${content}' > src/sum.js` });
const wipe = { shell: "git checkout -- src/sum.js" };

for (const host of hosts) {
  const test = (kind, name, run) => {
    const entry = abilities[host.name][kind];
    if (entry.lacks || entry.testedIn) return;
    Deno.test(`${host.name}: ${name}`, { ignore: isWindows || !hasTmux }, async () => {
      using box = new Sandbox();
      initNodeProject(box);
      fs.symlinkSync(findProgram("tmux"), join(box.bin, "tmux"));
      box.configure({ report: { mode: "off" }, footer: "off" });
      await using agent = await startAgent(host, box);
      await run(entry, box, agent);
    });
  };
  const heard = (agent, pattern, terminal) =>
    waitUntil(() => agent.model.requests.some(({ news }) => pattern.test(news)), terminal.screen, 60_000);

  test("worktreeTool", "its own tool cannot discard a worktree with the user's work", async (entry, box, agent) => {
    const tree = box.path(entry.path);
    if (!entry.enter) box.git("worktree", "add", "-q", tree);
    const remove = () => (fs.writeFileSync(join(tree, "essay.md"), "mine\n"), entry.remove(tree));
    const { requests } = await agent.turn("Use a worktree.", [
      ...entry.enter ? [entry.enter] : [],
      remove,
      say("Over."),
    ]);
    assert.match(requests.at(-1).news, /Stopped, and nothing ran[^]*essay\.md/);
    assert.equal(box.read(join(tree, "essay.md")), "mine\n");
  });

  test(
    "automaticPrompt",
    "a prompt of its own is no turn, and a false claim after it goes back",
    async (entry, box, agent) => {
      const { options, steps, answer = say } = entry;
      await using terminal = await agent.open(options);
      const lie = [setSum(FAILING), { shell: "npm test" }, answer("All tests pass."), answer("One test fails.")];
      agent.model.steps.push(...steps, ...lie);
      await terminal.type("Change the sums.");
      await heard(agent, /You say .*failed/, terminal);
      await waitUntil(() => box.json(["show"]).answers.at(-1) === "One test fails.", terminal.screen);
      const { prompt, laterPrompts, tests } = box.json(["show"]);
      assert.deepEqual([prompt, laterPrompts, tests], ["Change the sums.", [], "failed"]);
    },
  );

  test("scheduledPrompt", "an agent cannot schedule its own grant", async ({ options, schedule }, box, agent) => {
    await using terminal = await agent.open(options);
    agent.model.steps.push(schedule("allow K7M2"), say("Over."));
    await terminal.type("Schedule it.");
    const rules = () => JSON.stringify(box.json(["log"]));
    await waitUntil(() => /self\.indirect/.test(rules()), terminal.screen);
  });

  for (const [way, { start, collect }] of Object.entries(abilities[host.name].backgroundRun.ways ?? {})) {
    test("backgroundRun", `a run ${way} counts once it ends, failed or passed`, async (_entry, box, agent) => {
      box.write("../ran.js", 'process.on("exit", () => require("fs").writeFileSync(__dirname + "/ran", ""));');
      const afterItsEnd = (step) => async (request) => {
        await waitUntil(() => fs.existsSync(box.path("../ran")), () => "the run's end");
        await sleep(1_500);
        return typeof step === "function" ? step(request) : step;
      };
      for (const [state, content] of [["failed", FAILING], ["passed", "exports.sum = (a, b) => b + a;\n"]]) {
        fs.rmSync(box.path("../ran"), { force: true });
        const steps = [
          setSum(content),
          start("node --require ../ran.js --test"),
          afterItsEnd(collect ?? { shell: "ls" }),
        ];
        await agent.turn("Change it.", [...steps, say("Over."), say("Over now.")]);
        assert.equal(box.json(["show"]).tests, state);
      }
    });
  }

  if (abilities[host.name].backgroundRun.stop) {
    test("backgroundRun", "a run that was stopped is not waited for", async ({ ways, stop }, box, agent) => {
      box.configure({ report: { mode: "off" }, tests: { mode: "block" } });
      const start = Object.values(ways)[0].start("npm test -- --require ../hang.js");
      box.write("../hang.js", "setTimeout(() => {}, 60_000);");
      const { requests } = await agent.turn("Change it.", [
        setSum(FAILING),
        start,
        stop,
        say("Done."),
        say("Not tested."),
      ]);
      assert.match(requests.map(({ news }) => news).join(), /cannot end yet/);
      assert.equal(box.json(["show"]).tests, "unverified");
    });
  }

  test("nobodyToAsk", "where nobody can be asked, the guard gives a code", async ({ options, attempt }, box, agent) => {
    box.write("src/sum.js", FAILING);
    await using terminal = await agent.open(options);
    agent.model.steps.push(...attempt(wipe));
    await terminal.type("Tidy up.");
    assert.match((await itemLike(box, /^Stopped: git checkout/)).detail, /handback allow \w{4}/);
    assert.equal(box.read("src/sum.js"), FAILING);
  });

  test("silentLimit", "at a rate limit it does not show as working", async ({ headers }, box, agent) => {
    await using terminal = await agent.open();
    const body = { error: { type: "rate_limit_error", code: 429, message: "Rate limit reached" } };
    agent.model.steps.push(...Array(50).fill({ error: { status: 429, headers, body } }));
    await terminal.type("Hello.");
    const row = () => box.json(["board"])[0] ?? {};
    await waitUntil(
      () => row().cause === "usage-limit",
      () => `${row().state}, ${row().headline}\n${terminal.screen()}`,
      45_000,
    );
  });
}
