import assert from "node:assert/strict";
import { join } from "node:path";
import { Agent } from "../../support/agent.ts";
import { initNodeProject } from "../../support/project.ts";
import { hookLaunch, launchFor } from "../launches.ts";
import { compileInto } from "../measure.ts";
import { type Contender, type Scenario, timeAtMost } from "../scenario.ts";

const LINE = "2031-04-05T10:20:30Z INFO served GET /items/1234 in 12 ms to 10.0.0.7\n";
const SIZES = { "10 KB": 1e4, "1 MB": 1e6, "10 MB": 1e7 };

export const output: Scenario = {
  name: "output",
  title: "the end of a test run whose only failure is in the middle of its output",
  runs: 10,
  contenders(sandbox) {
    initNodeProject(sandbox);
    const journalOnly = [compileInto(sandbox.dir, "journal_only"), join(sandbox.dir, "journal-only")];
    const tool_response = { stdout: LINE.repeat(SIZES["10 MB"] / LINE.length) };
    const parsing = launchFor(new Agent(sandbox), journalOnly, "PostToolUse", { tool_response });
    const ours = Object.entries(SIZES).map(([name, bytes]): Contender => {
      const agent = new Agent(sandbox, { id: `output-${bytes}` });
      const half = LINE.repeat(bytes / LINE.length / 2);
      return {
        name,
        prepare() {
          agent.prompt();
          agent.write("src/sum.js", crypto.randomUUID());
          const call = agent.call("Bash", { command: "npm test 2>&1 | cat" });
          agent.send("PreToolUse", call);
          const stdout = `${half}# fail 1\n${half}`;
          return hookLaunch(agent, "PostToolUse", { ...call, tool_response: { stdout } });
        },
        verify: () => assert.equal(agent.show().tests, "failed"),
      };
    });
    return [...ours, { name: "only parsing the 10 MB event", prepare: () => parsing }];
  },
  targets: [timeAtMost(10, "10 MB", "1 MB")],
};
