import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { Agent } from "../../support/agent.ts";
import { assertLetThrough, hookLaunch, launchFor, withPeer, writeEnvFile } from "../launches.ts";
import { compileInto } from "../measure.ts";
import { type Contender, EMPTY, fasterBy, type Scenario, timeAtMost } from "../scenario.ts";

const BASH = { command: 'git status --short && grep -rn "total" src | head -20', description: "Find the total" };
const BASH_RESULT = { stdout: "src/cart.ts:1:export const total = 0;\n".repeat(20), stderr: "", interrupted: false };
const PEER = "agent-state.sh";
const EVENTS = ["before Bash", "before Edit", "after Bash", "after Edit"];

export const toolCall: Scenario = {
  name: "tool-call",
  title: "the events before and after a tool call",
  contenders(sandbox, peersDir) {
    sandbox.initRepo({ ".gitignore": ".env\n", "src/cart.ts": "export const total = 0;\n" });
    writeEnvFile(sandbox);
    const agent = new Agent(sandbox);
    agent.start();
    agent.prompt();
    const verify = (outcome) => assertLetThrough(sandbox, outcome);
    const edit = { file_path: sandbox.path("src/cart.ts"), old_string: "0", new_string: "1", replace_all: false };

    function bothEvents(tool, input, tool_response, effect = () => {}): Contender[] {
      let call;
      const end = () => (effect(), { ...call, tool_response });
      return [{
        name: `before ${tool}`,
        prepare: () => hookLaunch(agent, "PreToolUse", call = agent.call(tool, input)),
        verify(outcome) {
          verify(outcome);
          // Calls left open would pile up, as they never do in a session.
          agent.send("PostToolUse", end());
        },
      }, {
        name: `after ${tool}`,
        prepare() {
          agent.send("PreToolUse", call = agent.call(tool, input));
          return hookLaunch(agent, "PostToolUse", end());
        },
        verify,
      }];
    }

    const peerState = `../.local/state/agent-state/${agent.id}`;
    const journalOnly = [compileInto(sandbox.dir, "journal_only"), join(sandbox.dir, "journal-only")];
    return [
      {
        name: "one line only",
        prepare: () => launchFor(agent, journalOnly, "PreToolUse", agent.call("Bash", BASH)),
        verify,
      },
      ...bothEvents("Bash", BASH, BASH_RESULT),
      ...bothEvents("Edit", edit, { filePath: edit.file_path }, () => sandbox.write("src/cart.ts", `${agent.calls}\n`)),
      ...withPeer(peersDir, { file: PEER, needs: ["sh", "jq"] }, (argv) => [{
        name: PEER,
        prepare() {
          rmSync(sandbox.path(peerState), { force: true });
          return launchFor(agent, [...argv, "working"], "PreToolUse", agent.call("Bash", BASH));
        },
        verify: () => assert.match(sandbox.read(peerState), /^working/),
      }]),
    ];
  },
  targets: [
    ...EVENTS.map((event) => timeAtMost(event.startsWith("after") ? 1.6 : 2, event, EMPTY)),
    ...EVENTS.map((event) => fasterBy(2, event, PEER)),
  ],
};
