// The real `claude`, with a scripted model on loopback that answers at once.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { quoteWord } from "../../../lib/shell/quote.ts";
import { startAgent } from "../../hosts/rig/agent.ts";
import { claude } from "../../hosts/rig/claude.ts";
import { GOOD_REPORT } from "../../support/agent.ts";
import { initNodeProject } from "../../support/project.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { withPeer, writeEnvFile } from "../launches.ts";
import { compileInto } from "../measure.ts";
import type { Scenario, SelfTimed, Target } from "../scenario.ts";
import { withSafetyNet } from "./guard.ts";

const COMMANDS = ["git status --short", "grep -rn sum src | head", "cat package.json", "mkdir -p dist && ls dist"];
const CALLS = 20;
const [NONE, FLOOR, OURS, PEERS] = ["no hooks", "an empty hook", "handback", "the peers together"];

interface Setup {
  /** The `hooks` of the host's settings. Without them, handback is installed. */
  hooks?: object;
  /** Throws unless the hooks did their work. */
  verify?(sandbox: Sandbox): void;
}

/** A sample is the mean time from one request of the host to its next, in a new session. */
function session(name: string, { hooks, verify }: Setup): SelfTimed {
  return {
    name,
    async sample() {
      using sandbox = new Sandbox();
      initNodeProject(sandbox);
      writeEnvFile(sandbox);
      if (hooks) sandbox.write("../.claude/settings.json", JSON.stringify({ hooks }));
      await using agent = await startAgent(claude, sandbox, { install: !hooks });
      const times: number[] = [];
      const calls = Array.from({ length: CALLS }, (_, i) => ({ shell: COMMANDS[i % COMMANDS.length] }));
      const timed = [...calls, { text: GOOD_REPORT }].map((reply) => () => (times.push(performance.now()), reply));
      // The first call also starts the host's shell.
      const { requests } = await agent.turn("Look around", [{ shell: "ls" }, ...timed]);
      assert.equal(requests.length, CALLS + 2);
      assert.match(requests.at(-1).seen, /exports\.sum/);
      verify?.(sandbox);
      return (times.at(-1) - times[0]) / CALLS;
    },
  };
}

const entry = (argv: string[], matcher = "") => [{
  matcher,
  hooks: [{ type: "command", command: argv.map(quoteWord).join(" ") }],
}];

const aroundEachCall = (program: string) => ({ PreToolUse: entry([program]), PostToolUse: entry([program]) });

function isFetched(): boolean {
  try {
    return existsSync(claude.command()[0]);
  } catch {
    return false;
  }
}

const added = (name: string): Target => ({
  name: `added to each call by ${name}`,
  measure: (of) => of(name).p50 - of(NONE).p50,
  unit: " ms",
});

export const realHost: Scenario = {
  name: "real-host",
  title: `one shell call in the real claude, as the mean of a session's ${CALLS}`,
  runs: 9,
  skipped: () => isFetched() ? undefined : "Claude Code is not fetched. Run `deno task hosts`.",
  contenders: (sandbox, peersDir) => [
    session(NONE, { hooks: {} }),
    session(FLOOR, { hooks: aroundEachCall(compileInto(sandbox.dir, "empty")) }),
    session(OURS, { verify: (sandbox) => assert.deepEqual(sandbox.json(["show"]).answers, [GOOD_REPORT]) }),
    // The other two peers run only at a stop.
    ...withSafetyNet((guard) =>
      withPeer(peersDir, { file: "agent-state.sh", needs: ["sh", "jq"] }, (state) => [
        session(PEERS, {
          hooks: { PreToolUse: entry(guard, "Bash"), PostToolUse: entry([...state, "working"]) },
          verify: (sandbox) => assert.equal(readdirSync(sandbox.path("../.local/state/agent-state")).length, 1),
        }),
      ])
    ),
  ],
  targets: [added(FLOOR), added(OURS), added(PEERS), {
    name: `added by ${OURS} / by ${FLOOR}`,
    measure: (of) => added(OURS).measure(of) / added(FLOOR).measure(of),
    atMost: 1.4,
    unit: "×",
  }],
};
