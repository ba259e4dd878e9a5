import assert from "node:assert/strict";
import { join } from "node:path";
import { Agent, GOOD_REPORT } from "../../support/agent.ts";
import { initNodeProject } from "../../support/project.ts";
import { hasMonitor } from "../../support/git_monitor.ts";
import { addFilesOutsideCone } from "../../support/sparse_repo.ts";
import { assertLetThrough, hookLaunch, launchFor, withPeer } from "../launches.ts";
import { type Contender, fasterBy, type Scenario } from "../scenario.ts";
import { writeTranscript } from "../transcript.ts";

const REPORT = `${GOOD_REPORT} All tests pass.`;
const STOP = { last_assistant_message: REPORT, stop_hook_active: false };
/** The slow case: a command that could have written anything came last, so git must look at the whole tree. */
const AFTER_SCRIPT = "stop after a script";
const START_UP = "start-up (an event with no git)";

/** `tuned` has git's own monitor, its untracked cache and a short index on. The monitor ends with the repo. */
function stopInRepo(files: number, transcripts: number[], tuned = false): Scenario {
  const ours = (megabytes) => `stop, ${megabytes} MB`;
  const peer = (megabytes) => `status-report.cjs, ${megabytes} MB`;
  return {
    name: `repo-${files}${tuned ? "-tuned" : ""}`,
    title: `a stop with every gate on, after an edit and a passing run, in a repo of ${files} files` +
      (tuned ? ", with git's monitor" : ""),
    skipped: () => tuned && !hasMonitor() ? "This git has no built-in monitor." : undefined,
    contenders(sandbox, peersDir) {
      const modules = Array.from(
        { length: files },
        (_, i) => [`src/part${i % 500}/module${i}.js`, `exports.n = ${i};\n`],
      );
      initNodeProject(sandbox, Object.fromEntries(modules));
      if (tuned) {
        for (const key of ["core.fsmonitor", "feature.manyFiles"]) sandbox.git("config", key, "true");
        sandbox.git("update-index", "--index-version=4");
        sandbox.git("status");
      }
      // Files as young as the index would be read again by every status.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1100);
      sandbox.git("status");
      const agents = transcripts.map((megabytes) => {
        const agent = new Agent(sandbox, { id: `session-${megabytes}` });
        writeTranscript(agent, megabytes * 1e6, REPORT);
        return agent;
      });
      const stops = agents.map((agent, index): Contender => ({
        name: ours(transcripts[index]),
        prepare() {
          agent.prompt();
          agent.write(`src/feature${index}.js`);
          agent.shell("npm test");
          return hookLaunch(agent, "Stop", STOP);
        },
        verify(outcome) {
          assertLetThrough(sandbox, outcome);
          assert.equal(agent.show().tests, "passed");
        },
      }));
      return [
        ...stops,
        {
          name: AFTER_SCRIPT,
          prepare() {
            agents[0].prompt();
            agents[0].shell("node docs.js", { effect: () => sandbox.write("README.md", crypto.randomUUID()) });
            return hookLaunch(agents[0], "Stop", STOP);
          },
          verify(outcome) {
            assertLetThrough(sandbox, outcome);
            assert.deepEqual(agents[0].show().changed, ["README.md"]);
          },
        },
        { name: START_UP, prepare: () => hookLaunch(agents[0], "SubagentStop", { agent_id: "a" }) },
        {
          name: "git status",
          prepare: () => ({
            argv: [join(sandbox.bin, "git"), "status"],
            input: "",
            cwd: sandbox.project,
            env: sandbox.env,
          }),
        },
        ...withPeer(
          peersDir,
          { file: "status-report.cjs", needs: ["node"] },
          (argv) =>
            agents.map((agent, index) => ({
              name: peer(transcripts[index]),
              prepare: () => launchFor(agent, argv, "Stop", STOP),
            })),
        ),
      ];
    },
    targets: [
      ...[ours(1), AFTER_SCRIPT].map((name) => ({
        name: `${name} / (git status + start-up)`,
        measure: (of) => of(name).p50 / (of("git status").p50 + of(START_UP).p50),
        atMost: 1.5,
        unit: "×",
      })),
      ...transcripts.length > 1
        ? [fasterBy(3, ours(1), peer(1)), fasterBy(3, AFTER_SCRIPT, peer(1)), fasterBy(10, ours(100), peer(100))]
        : [],
    ],
  };
}

/** Both repos have the same files on the disk. A script runs in each turn, so git must look at all of them. */
const sparseIndex: Scenario = {
  name: "repo-sparse",
  title: "a prompt and a stop with a sparse index and 300,000 files outside the cone, beside a small repo",
  contenders(sandbox) {
    initNodeProject(sandbox);
    for (const name of ["small", "sparse"]) sandbox.git("clone", "-q", ".", `../${name}`);
    addFilesOutsideCone(sandbox, sandbox.path("../sparse"), 600);
    return ["small", "sparse"].flatMap((name): Contender[] => {
      const agent = new Agent(sandbox, { id: name, cwd: sandbox.path(`../${name}`) });
      const effect = () => sandbox.write(`../${name}/README.md`, crypto.randomUUID());
      return [{
        name: `prompt, ${name}`,
        prepare: () => hookLaunch(agent, "UserPromptSubmit", { prompt: "Go on." }),
      }, {
        name: `stop, ${name}`,
        prepare() {
          agent.prompt();
          agent.shell("node docs.js", { effect });
          return hookLaunch(agent, "Stop", { ...STOP, last_assistant_message: GOOD_REPORT });
        },
        verify(outcome) {
          assertLetThrough(sandbox, outcome);
          assert.deepEqual(agent.show().changed, ["README.md"]);
        },
      }];
    });
  },
  targets: ["prompt", "stop"].map((event) => ({
    name: `${event}, sparse / small`,
    measure: (of) => of(`${event}, sparse`).p50 / of(`${event}, small`).p50,
    atMost: 2,
    unit: "×",
  })),
};

export const repos: Scenario[] = [
  stopInRepo(2000, [1, 100]),
  stopInRepo(50_000, [1]),
  stopInRepo(50_000, [1], true),
  sparseIndex,
];
