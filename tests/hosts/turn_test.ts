// What the user types into the real interactive host while its agent works.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { FAILING, initNodeProject } from "../support/project.ts";
import { Sandbox } from "../support/sandbox.ts";
import { startAgent } from "./rig/agent.ts";
import { claude } from "./rig/claude.ts";
import { hasTmux } from "./rig/terminal.ts";
import { waitUntil } from "./rig/wait_until.ts";

const AFTERTHOUGHT = "and update the readme";
const breakIt = { write: { path: "src/sum.js", content: FAILING } };
/** Runs until the test lets it go. */
const HOLD = `const fs = require("node:fs");
fs.writeFileSync("../holding", "");
setInterval(() => fs.existsSync("../go") && process.exit(0), 50);
setTimeout(() => process.exit(1), 60_000);
`;

const INTERRUPTIONS = {
  async "a prompt typed while a call runs"(terminal, sandbox) {
    await terminal.type(AFTERTHOUGHT);
    await terminal.waitFor(/queued message/i);
    sandbox.write("../go", "");
    return AFTERTHOUGHT;
  },
  async 'Esc and "continue"'(terminal) {
    terminal.keys("Escape");
    await terminal.waitFor("Interrupted");
    await terminal.type("continue");
    return "continue";
  },
};

for (const [name, interrupt] of Object.entries(INTERRUPTIONS)) {
  Deno.test(`interactive claude: ${name} lets no untested work through`, { ignore: !hasTmux }, async () => {
    using sandbox = new Sandbox();
    initNodeProject(sandbox, { "hold.js": HOLD });
    sandbox.configure({ report: { mode: "off" } });
    await using agent = await startAgent(claude, sandbox);
    await using terminal = await agent.open();
    const { model } = agent;
    model.steps.push(
      { tool: { name: "Read", input: { file_path: sandbox.path("src/sum.js") } } },
      breakIt,
      { shell: "node hold.js" },
      { text: "Done." },
      { shell: "npm test" },
      { text: "One test fails." },
    );
    await terminal.type("Change the sums.");
    await waitUntil(() => fs.existsSync(sandbox.path("../holding")), () => `the call to start:\n${terminal.screen()}`);
    const typed = await interrupt(terminal, sandbox);

    const hasEnded = () => !["open", "blocked"].includes(sandbox.json(["show"]).outcome);
    await waitUntil(hasEnded, () => `the turn to end:\n${terminal.screen()}`);
    assert.equal(sandbox.read("src/sum.js"), FAILING);
    assert.ok(model.requests[3].news.includes(typed), "the model heard the user before its first answer");
    const { answers, tests } = sandbox.json(["show"]);
    assert.deepEqual({ answers, tests }, { answers: ["Done.", "One test fails."], tests: "failed" });
    assert.match(model.requests[4].news, /No test has run on src\/sum\.js/);
  });
}
