import { join } from "node:path";
import { Agent, GOOD_REPORT } from "../../support/agent.ts";
import { assertLetThrough, hookLaunch } from "../launches.ts";
import { type Contender, type Scenario, timeAtMost } from "../scenario.ts";
import { addHistory } from "./board.ts";

/** What counts as no growth, given the noise between two medians. */
const SAME = 1.1;
/** Ten times the text has to be read, and may cost this much. */
const MODEST = 1.5;

export const growth: Scenario = {
  name: "growth",
  title: "ten times the history, the report and the command",
  contenders(sandbox) {
    sandbox.initRepo();
    const stop = (name, agent, report): Contender => ({
      name,
      prepare() {
        agent.prompt();
        agent.write(`${agent.id}.md`, crypto.randomUUID());
        return hookLaunch(agent, "Stop", { last_assistant_message: report });
      },
      verify: (outcome) => assertLetThrough(sandbox, outcome),
    });
    const call = (name, agent, command): Contender => {
      let fields;
      return {
        name,
        prepare: () => (agent.prompt(), hookLaunch(agent, "PreToolUse", fields = agent.call("Bash", { command }))),
        verify(outcome) {
          assertLetThrough(sandbox, outcome);
          // A call that stayed open would be charged with what the other sessions write.
          agent.send("PostToolUse", { ...fields, tool_response: { stdout: "" } });
        },
      };
    };
    return [1, 10].flatMap((times) => {
      const state = join(sandbox.dir, `state-${times}`);
      const veteran = new Agent(sandbox, { id: `veteran-${times}`, env: { HANDBACK_STATE_DIR: state } });
      veteran.prompt();
      addHistory(state, 20_000 * times, 1);
      const agent = new Agent(sandbox, { id: `session-${times}` });
      return [
        call(`call, history ×${times}`, veteran, "node build.js"),
        stop(`stop, history ×${times}`, veteran, GOOD_REPORT),
        stop(
          `stop, report ×${times}`,
          agent,
          GOOD_REPORT + " The page now loads its greeting from the settings.".repeat(20 * times),
        ),
        call(
          `call, command ×${times}`,
          agent,
          Array.from({ length: 5 * times }, (_, i) => `node tools/step${i}.js --out dist/${i}`).join(" && "),
        ),
      ];
    });
  },
  targets: ["call, history", "stop, history", "stop, report", "call, command"]
    .map((name) => timeAtMost(name.endsWith("history") ? SAME : MODEST, `${name} ×10`, `${name} ×1`)),
};
