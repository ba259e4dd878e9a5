import assert from "node:assert/strict";
import { Agent, GOOD_REPORT } from "../../support/agent.ts";
import { assertLetThrough, hookLaunch, launchFor, withPeer, writeEnvFile } from "../launches.ts";
import { type Contender, fasterBy, type Scenario, timeAtMost } from "../scenario.ts";
import { writeTranscript } from "../transcript.ts";

const REPORT = `${GOOD_REPORT}\n\n## 🏁 ALL FINISHED`;
const STOP = { last_assistant_message: REPORT, stop_hook_active: false };
/** What counts as no growth, given the noise between two medians. */
const SAME = 1.1;

const silent = ({ stdout, stderr }) => assert.equal(stdout + stderr, "");

function changeFile(agent: Agent): void {
  agent.prompt();
  agent.write(`${agent.id}.md`, `${agent.calls}\n`);
}

export const stop: Scenario = {
  name: "stop",
  title: "a stop with a valid report after a turn that changed a file, by the transcript's size",
  contenders(sandbox, peersDir) {
    sandbox.initRepo({
      ".gitignore": ".env\n",
      "notes.md": "# Notes\n",
      ".claude/last-edit": "1\n",
      ".claude/last-green": "2\n",
    });
    writeEnvFile(sandbox);
    const sessions = [1, 100].map((megabytes) => {
      const agent = new Agent(sandbox, { id: `session-${megabytes}` });
      writeTranscript(agent, megabytes * 1e6, REPORT);
      agent.start();
      // Shows that a turn set up this way is judged at all.
      changeFile(agent);
      assert.notDeepEqual(agent.stop("I wrote the notes."), {});
      agent.stop(REPORT, { stop_hook_active: true });
      return { agent, size: `${megabytes} MB` };
    });
    const ours = sessions.map(({ agent, size }): Contender => ({
      name: `stop, ${size}`,
      prepare() {
        changeFile(agent);
        return hookLaunch(agent, "Stop", STOP);
      },
      verify: (outcome) => assertLetThrough(sandbox, outcome),
    }));
    const peer = (name, argv, agent) => ({ name, prepare: () => launchFor(agent, argv, "Stop", STOP), verify: silent });
    return [
      ...ours,
      ...withPeer(
        peersDir,
        { file: "status-report.cjs", needs: ["node"] },
        (argv) => sessions.map(({ agent, size }) => peer(`status-report.cjs, ${size}`, argv, agent)),
      ),
      ...withPeer(
        peersDir,
        { file: "require-green.sh", needs: ["sh"] },
        (argv) => [peer("require-green.sh", argv, sessions[0].agent)],
      ),
    ];
  },
  targets: [
    fasterBy(3, "stop, 1 MB", "status-report.cjs, 1 MB"),
    fasterBy(10, "stop, 100 MB", "status-report.cjs, 100 MB"),
    timeAtMost(SAME, "stop, 100 MB", "stop, 1 MB"),
    {
      name: "memory at 100 MB / at 1 MB",
      measure: (of) => of("stop, 100 MB").megabytes / of("stop, 1 MB").megabytes,
      atMost: SAME,
      unit: "×",
    },
    { name: "memory at 100 MB", measure: (of) => of("stop, 100 MB").megabytes, atMost: 60, unit: " MB" },
  ],
};
