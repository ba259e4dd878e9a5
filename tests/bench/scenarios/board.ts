import assert from "node:assert/strict";
import { withStore } from "../../support/app.ts";
import { saveCall } from "../../../lib/store/calls.ts";
import { Agent, GOOD_REPORT } from "../../support/agent.ts";
import { binary } from "../../support/sandbox.ts";
import { EMPTY, type Scenario, timeAtMost } from "../scenario.ts";

const SESSIONS = 200;
const OWING = `${GOOD_REPORT}\n\n## ⏳ PENDING\n**you: add the mail key**\n\nIt goes in the dashboard.`;

/** Adds `events` past tool-call events, two to a stored call. */
export function addHistory(state: string, events: number, sessions: number): void {
  const hourAgo = Date.now() - 3_600_000;
  withStore((store) =>
    store.transaction(() => {
      for (let i = 0; i < events / 2; i++) {
        const call = { session: 1 + i % sessions, id: `old-${i}`, startedAt: hourAgo - i };
        const end = { started: -1 - i, ended: -1 - i, endedAt: hourAgo - i };
        saveCall(store, { ...call, ...end, kind: "shell", trees: ["/project"], paths: [] });
      }
    }), state);
}

export const board: Scenario = {
  name: "board",
  title: `board --line with ${SESSIONS} live sessions and 100,000 stored events`,
  contenders(sandbox) {
    for (let i = 0; i < SESSIONS; i++) {
      const agent = new Agent(sandbox, { id: `session-${i}`, env: { CLAUDE_PID: String(process.pid) } });
      agent.prompt(`Work on the part with number ${i}`);
      agent.shell("node build.js");
      if (i % 2 === 0) agent.stop(i % 4 === 0 ? OWING : GOOD_REPORT);
    }
    addHistory(sandbox.state, 100_000, SESSIONS);
    return [{
      name: "board --line",
      prepare: () => ({ argv: [binary, "board", "--line"], input: "", cwd: sandbox.project, env: sandbox.env }),
      verify: ({ stdout }) => assert.equal(stdout, "50 need you: project · 50 done · 100 working\n"),
    }];
  },
  targets: [timeAtMost(3, "board --line", EMPTY)],
};
