import assert from "node:assert/strict";
import { join } from "node:path";
import { Agent } from "../../support/agent.ts";
import { initNodeProject } from "../../support/project.ts";
import { assertLetThrough, hookLaunch, writeEnvFile } from "../launches.ts";
import { type Contender, type Scenario, timeAtMost } from "../scenario.ts";

const LINE = "2031-04-05T10:20:30Z INFO served GET /items/1234?page=2 in 12 ms to 10.0.0.7\n";

export const secrets: Scenario = {
  name: "secrets",
  title: "the event after a call, with an env file in the project, by the size of the output",
  contenders(sandbox) {
    initNodeProject(sandbox);
    const value = writeEnvFile(sandbox);
    function after(name, bytes, mode): Contender {
      const id = `${mode}-${bytes}`;
      const env = { XDG_CONFIG_HOME: join(sandbox.dir, id) };
      sandbox.write(join(sandbox.dir, id, "handback", "config.jsonc"), JSON.stringify({ secrets: { mode } }));
      const agent = new Agent(sandbox, { id, env });
      const ended = (stdout) => {
        const call = agent.call("Bash", { command: "cat server.log" });
        agent.send("PreToolUse", call);
        return { ...call, tool_response: { stdout, stderr: "" } };
      };
      agent.prompt();
      assert.equal(/hidden by/.test(JSON.stringify(agent.send("PostToolUse", ended(value)))), mode === "mask");
      return {
        name,
        prepare: () => hookLaunch(agent, "PostToolUse", ended(LINE.repeat(bytes / LINE.length))),
        verify: (outcome) => assertLetThrough(sandbox, outcome),
      };
    }
    return [
      after("10 KB, off", 1e4, "off"),
      after("10 KB", 1e4, "mask"),
      after("100 KB", 1e5, "mask"),
      after("1 MB", 1e6, "mask"),
    ];
  },
  targets: [
    timeAtMost(1.15, "10 KB", "10 KB, off"),
    timeAtMost(10, "100 KB", "10 KB"),
    timeAtMost(10, "1 MB", "100 KB"),
  ],
};
