import assert from "node:assert/strict";
import { join } from "node:path";
import { withStore } from "../../support/app.ts";
import { addChange, changesOfTurn } from "../../../lib/store/files.ts";
import { addRun, runsOfTurn } from "../../../lib/store/runs.ts";
import { findSession, saveSession } from "../../../lib/store/sessions.ts";
import { earlierTurn, keepTurn, saveAnswer } from "../../../lib/store/turns.ts";
import { Agent, GOOD_REPORT } from "../../support/agent.ts";
import { initNodeProject } from "../../support/project.ts";
import { binary } from "../../support/sandbox.ts";
import { assertLetThrough, hookLaunch } from "../launches.ts";
import { type Contender, type Scenario, timeAtMost } from "../scenario.ts";

const MINUTE_MS = 60_000;

function work(agent: Agent): void {
  agent.prompt();
  agent.write(`src/${agent.id}.js`, crypto.randomUUID());
  agent.shell("npm test");
}

/** Plays one turn, and stores copies of it, a minute apart, until the session has `turns`. */
function addTurns(agent: Agent, turns: number): void {
  work(agent);
  agent.stop(GOOD_REPORT);
  agent.prompt();
  withStore((store) =>
    store.transaction(() => {
      const session = findSession(store, agent.host, agent.id);
      const { key, turn, workspace } = session;
      const [record, changes, runs] = [earlierTurn, changesOfTurn, runsOfTurn].map((read) => read(store, key, 1));
      for (let number = 1; number < turns; number++) {
        const later = (scan) => scan + (number - 1) * workspace.scans;
        const at = Date.now() - (turns - number) * MINUTE_MS;
        keepTurn(store, key, { ...record, turn: { ...record.turn, number, startedAt: at, stoppedAt: at } });
        if (number === 1) continue;
        saveAnswer(store, key, number, at, GOOD_REPORT);
        for (const change of changes) addChange(store, key, { ...change, turn: number, scan: later(change.scan) });
        for (const run of runs) addRun(store, key, { ...run, turn: number, scan: later(run.scan) });
      }
      const scans = turns * workspace.scans;
      saveSession(store, {
        ...session,
        startedAt: Date.now() - turns * MINUTE_MS,
        turn: { ...turn, number: turns, firstScan: scans },
        workspace: { ...workspace, scans },
      });
    }), agent.env.HANDBACK_STATE_DIR);
  agent.stop(GOOD_REPORT);
}

export const history: Scenario = {
  name: "history",
  title: "one session of 10 turns and one of 10,000, each turn with an edit and a test run",
  runs: 20,
  contenders(sandbox) {
    initNodeProject(sandbox);
    return [10, 10_000].flatMap((turns): Contender[] => {
      const env = { HANDBACK_STATE_DIR: join(sandbox.dir, `state-${turns}`) };
      const agent = new Agent(sandbox, { id: `session-${turns}`, env });
      addTurns(agent, turns);
      const command = (line: string, lines: number): Contender => ({
        name: `${line}, ${turns}`,
        prepare: () => ({
          argv: [binary, ...line.split(" ")],
          input: "",
          cwd: sandbox.project,
          env: { ...sandbox.env, ...env },
        }),
        verify: ({ stdout }) => assert.ok(stdout.split("\n").length > lines, stdout),
      });
      return [command("history", turns), command("history --since 1h", 10), command("show", 3), command("board", 1), {
        name: `stop, ${turns}`,
        prepare: () => (work(agent), hookLaunch(agent, "Stop", { last_assistant_message: GOOD_REPORT })),
        verify(outcome) {
          assertLetThrough(sandbox, outcome);
          assert.equal(sandbox.json(["show"], { env }).tests, "passed");
        },
      }];
    });
  },
  // Only the whole history has more to print.
  targets: ["history --since 1h", "show", "board", "stop"].map((name) =>
    timeAtMost(1.25, `${name}, 10000`, `${name}, 10`)
  ),
};
