import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { Agent, GOOD_REPORT } from "../../support/agent.ts";
import { initNodeProject } from "../../support/project.ts";
import type { Sandbox } from "../../support/sandbox.ts";
import { assertLetThrough, hookLaunch } from "../launches.ts";
import { type Contender, type Scenario, type Target, timeAtMost } from "../scenario.ts";

const STOP = { last_assistant_message: GOOD_REPORT, stop_hook_active: false };
const CHANGED = Array.from({ length: 20 }, (_, i) => `src/part${i}/module${i}.js`);
const [PROMPT, AFTER_SCRIPT, AFTER_EDITS] = ["prompt", "stop after a script", "stop after edits"];
const CAP_MB = 20;

const freshText = (kilobytes) => `${randomBytes(kilobytes * 512).toString("hex").replace(/.{63}./g, "$&\n")}\n`;

/** A session with a store and a config of its own. The tests gate works as ever, and sends no stop back. */
function agentWith(sandbox: Sandbox, id: string, checkpoints: object): Agent {
  const env = { HANDBACK_STATE_DIR: join(sandbox.dir, id, "state"), XDG_CONFIG_HOME: join(sandbox.dir, id) };
  const config = { checkpoints, tests: { mode: "observe" }, notify: "off" };
  sandbox.write(join(sandbox.dir, id, "handback", "config.jsonc"), JSON.stringify(config));
  return new Agent(sandbox, { id, env });
}

function initModules(sandbox: Sandbox, files: number): void {
  const modules = Array.from({ length: files }, (_, i) => [`src/part${i % 500}/module${i}.js`, `exports.n = ${i};\n`]);
  initNodeProject(sandbox, Object.fromEntries(modules));
  // Files as young as the index would be read again by every status.
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1100);
  sandbox.git("status");
}

/** Every sample finds 20 files of 8 KB that no checkpoint has. */
function onAndOff(sandbox: Sandbox, events: string[]): Contender[] {
  const rewrite = () => CHANGED.forEach((name) => sandbox.write(name, freshText(8)));
  return events.flatMap((event) =>
    ["on", "off"].map((mode): Contender => {
      const agent = agentWith(sandbox, `${events.indexOf(event)}-${mode}`, { enabled: mode === "on" });
      return {
        name: `${event}, ${mode}`,
        prepare() {
          // With no uncommitted work to lose, a stop has no loss to look into.
          sandbox.git("checkout", "-q", "--", ...CHANGED);
          agent.prompt();
          if (event === PROMPT) {
            return (agent.stop(GOOD_REPORT), rewrite(), hookLaunch(agent, "UserPromptSubmit", { prompt: "Go on" }));
          }
          if (event === AFTER_SCRIPT) agent.shell("node codemod.js", { effect: rewrite });
          else for (const name of CHANGED) agent.write(name, freshText(8));
          return hookLaunch(agent, "Stop", STOP);
        },
        verify({ stdout }) {
          assert.doesNotMatch(stdout, /"decision"|failed/);
          const state = agent.env.HANDBACK_STATE_DIR;
          const ids = sandbox.git("hash-object", ...CHANGED).trim().split("\n");
          assert.equal(
            ids.filter((id) => fs.existsSync(join(state, "checkpoints", id))).length,
            mode === "on" ? 20 : 0,
          );
        },
      };
    })
  );
}

const overhead = (event) => timeAtMost(1.25, `${event}, on`, `${event}, off`);
const memory = (name): Target => ({
  name: `${name}, peak`,
  measure: (of) => of(name).megabytes,
  atMost: 60,
  unit: " MB",
});

const usual: Scenario = {
  name: "checkpoints",
  title: "checkpoints on and off, with 20 changed files of 2,000",
  contenders: (sandbox) => (initModules(sandbox, 2000), onAndOff(sandbox, [PROMPT, AFTER_SCRIPT, AFTER_EDITS])),
  targets: [PROMPT, AFTER_SCRIPT, AFTER_EDITS].map(overhead),
};

const large: Scenario = {
  name: "checkpoints-large",
  title: "the same with 50,000 files, an untracked file of 2 GB and an ignored folder of 50,000 more",
  runs: 15,
  contenders(sandbox) {
    initModules(sandbox, 50_000);
    fs.truncateSync(sandbox.write("dataset.bin", ""), 2 ** 31);
    for (let i = 0; i < 50_000; i++) sandbox.write(`node_modules/package${i % 1000}/file${i}.js`, "");
    return onAndOff(sandbox, [PROMPT, AFTER_SCRIPT]);
  },
  targets: [PROMPT, AFTER_SCRIPT].flatMap((event) => [overhead(event), memory(`${event}, on`)]),
};

function megabytesOnDisk(dir: string): number {
  const blocks = fs.readdirSync(dir, { recursive: true }).map((name) => fs.statSync(join(dir, name)).blocks);
  return blocks.reduce((sum, one) => sum + one, 0) * 512 / 2 ** 20;
}

function longSession(): Scenario {
  let [most, rest] = [0, 0];
  return {
    name: "checkpoints-cap",
    title: `1,000 turns that each write 100 KB, under a cap of ${CAP_MB} MB`,
    contenders(sandbox) {
      sandbox.initRepo({ "data.md": "" });
      const [veteran, novice] = ["veteran", "novice"].map((id) => agentWith(sandbox, id, { maxStoreMB: CAP_MB }));
      const work = (agent) => {
        sandbox.write("data.md", "");
        agent.prompt();
        agent.shell("node generate.js", { effect: () => sandbox.write("data.md", freshText(100)) });
      };
      const state = veteran.env.HANDBACK_STATE_DIR;
      for (let turn = 0; turn < 1000; turn++) {
        work(veteran);
        veteran.stop(GOOD_REPORT);
        most = Math.max(most, megabytesOnDisk(join(state, "checkpoints")));
      }
      rest = megabytesOnDisk(state) - megabytesOnDisk(join(state, "checkpoints"));
      assert.deepEqual(sandbox.json(["undo", "--yes"], { env: veteran.env }).restored, ["data.md"]);
      return [["stop after 1,000 turns", veteran], ["stop in a new store", novice]].map(([name, agent]) => ({
        name,
        prepare: () => (work(agent), hookLaunch(agent, "Stop", STOP)),
        verify: (outcome) => assertLetThrough(sandbox, outcome),
      }));
    },
    targets: [
      { name: "checkpoints on disk, at their largest", measure: () => most, atMost: CAP_MB, unit: " MB" },
      { name: "the rest of the state folder", measure: () => rest, atMost: 10, unit: " MB" },
      timeAtMost(1.25, "stop after 1,000 turns", "stop in a new store"),
    ],
  };
}

export const checkpoints: Scenario[] = [usual, large, longSession()];
