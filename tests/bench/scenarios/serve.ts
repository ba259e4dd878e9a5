// The page in Chromium over many sessions, and what its code costs the hooks.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { compileWithBun, repoRoot } from "../../../scripts/bun.ts";
import { Agent, GOOD_REPORT } from "../../support/agent.ts";
import { DECISION } from "../../support/answers.ts";
import { chromiumPath, launchBrowser, newDevice } from "../../support/browser.ts";
import type { Sandbox } from "../../support/sandbox.ts";
import { startServer } from "../../support/server.ts";
import { assertLetThrough, launchFor } from "../launches.ts";
import { type Contender, type Scenario, type SelfTimed, timeAtMost } from "../scenario.ts";
import { addHistory } from "./board.ts";

const SESSIONS = 200;
/** Long enough to take in the server's look for processes that have died. */
const IDLE_MS = 11_000;
const TICK_MS = 10;
const [NEW_ITEM, IDLE] = ["from a hook's start to its item", "idle CPU in each second"];
const EVENTS = ["prompt", "before Bash", "after Bash", "stop"];

let scriptBytes = NaN;

/** Each sample has a new server, and a browser that shows its inbox. */
function onPage(sandbox: Sandbox, name: string, measure: (page, pid: number) => Promise<number>): SelfTimed {
  return {
    name,
    async sample() {
      await using server = await startServer(sandbox);
      await using browser = await launchBrowser();
      const page = await newDevice(browser, 1280);
      await page.goto(server.pairUrl);
      await page.getByText(`${SESSIONS / 4} for you · ${SESSIONS / 2} working`).waitFor();
      scriptBytes = await page.evaluate(`performance.getEntriesByName("${server.url}/app.js")[0].encodedBodySize`);
      // So that a sample starts anywhere between two of the server's looks.
      await sleep(1000 + Math.random() * 500);
      const result = await measure(page, server.child.pid);
      await page.getByRole("button", { name: "Live" }).waitFor();
      return result;
    },
  };
}

/** With that of the processes that it has started and waited for. */
function cpuMsOf(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1).split(" ");
  return fields.slice(11, 15).reduce((sum, ticks) => sum + ticks * TICK_MS, 0);
}

const page: Scenario = {
  name: "serve",
  title: `the page in Chromium, with ${SESSIONS} live sessions and 100,000 stored events`,
  runs: 7,
  skipped: () => chromiumPath && process.platform === "linux" ? undefined : "It needs Linux and Chromium.",
  contenders(sandbox) {
    sandbox.initRepo();
    sandbox.configure({ notify: "off", report: { mode: "off" } });
    // The agents' process. It cannot be this one, since no agent's child may serve.
    const host = spawn("tail", [`--pid=${process.pid}`, "-f", "/dev/null"], { stdio: "ignore" });
    host.unref();
    const agents = Array.from({ length: SESSIONS }, (_, i) => {
      const agent = new Agent(sandbox, { id: `session-${i}`, env: { CLAUDE_PID: String(host.pid) } });
      agent.prompt(`Work on the part with number ${i}`);
      agent.shell("node build.js");
      if (i % 2 === 0) agent.stop(i % 4 === 0 ? DECISION : GOOD_REPORT);
      return agent;
    });
    addHistory(sandbox.state, 100_000, SESSIONS);
    return [
      onPage(sandbox, NEW_ITEM, async (page) => {
        const [agent, command] = [agents[1], "make the-new-item"];
        const call = agent.call("Bash", { command });
        agent.send("PreToolUse", call);
        const start = performance.now();
        agent.send("PermissionRequest", call);
        await page.waitForFunction((text) => document.querySelector(".command")?.textContent === text, command);
        const ms = performance.now() - start;
        agent.finish(call);
        return ms;
      }),
      onPage(sandbox, IDLE, async (_, pid) => {
        const before = cpuMsOf(pid);
        await sleep(IDLE_MS);
        return (cpuMsOf(pid) - before) * 1000 / IDLE_MS;
      }),
    ];
  },
  targets: [
    { name: "a new item shows, at p95", measure: (of) => of(NEW_ITEM).p95, atMost: 1000, unit: " ms" },
    { name: "the idle server's share of a core", measure: (of) => of(IDLE).p50 / 10, atMost: 2, unit: "%" },
    { name: "the script, as it is sent", measure: () => scriptBytes / 1000, atMost: 150, unit: " KB" },
  ],
};

/** Both come from one copy of the source, so that they differ in nothing else. */
function compileBoth(dir: string): Record<string, string> {
  const source = join(dir, "source");
  for (const name of ["main.ts", "deno.json", "lib", "adapters", "install", "dist/page.json"]) {
    cpSync(join(repoRoot, name), join(source, name), { recursive: true });
  }
  symlinkSync(join(repoRoot, "node_modules"), join(source, "node_modules"));
  const compile = (name: string, hasPage: boolean): string => {
    const program = join(dir, name);
    assert.equal(compileWithBun(join(source, "main.ts"), program), "machine code");
    assert.equal(readFileSync(program).includes("This device is not paired"), hasPage);
    return program;
  };
  const whole = compile("whole", true);
  const stub = 'export { command } from "../commands/push.ts";\nexport function serveDemo(_: unknown): void {}\n';
  for (const file of ["commands/serve.ts", "commands/pair.ts", "demo/on_page.ts"]) {
    writeFileSync(join(source, "lib/cli", file), stub);
  }
  return { "with the page": whole, "without it": compile("bare", false) };
}

const hooks: Scenario = {
  name: "serve-hooks",
  title: "the hooks of a binary with the page, and of one built without it",
  skipped: () => process.platform === "win32" ? "It needs symbolic links." : undefined,
  contenders(sandbox) {
    sandbox.initRepo();
    sandbox.configure({ notify: "off" });
    return Object.entries(compileBoth(sandbox.dir)).flatMap(([kind, program]) =>
      EVENTS.map((event): Contender => {
        const agent = new Agent(sandbox, { id: `${event} ${kind}`.replaceAll(" ", "-") });
        const turn = () => {
          const call = agent.call("Bash", { command: "git status --short" });
          return [
            ["UserPromptSubmit", { prompt: "Look around" }],
            ["PreToolUse", call],
            ["PostToolUse", { ...call, tool_response: { stdout: "", stderr: "" } }],
            ["Stop", { last_assistant_message: GOOD_REPORT }],
          ];
        };
        let rest = [];
        return {
          name: `${event}, ${kind}`,
          // The rest of the turn is sent untimed.
          prepare() {
            const steps = turn();
            for (const step of [...rest, ...steps.splice(0, EVENTS.indexOf(event))]) agent.send(...step);
            rest = steps.slice(1);
            return launchFor(agent, [program, "hook", agent.host], ...steps[0]);
          },
          // A prompt's reply may have a reminder.
          verify: (outcome) => assertLetThrough(sandbox, event === "prompt" ? { ...outcome, stdout: "{}" } : outcome),
        };
      })
    );
  },
  targets: EVENTS.map((event) => timeAtMost(1.05, `${event}, with the page`, `${event}, without it`)),
};

export const serving: Scenario[] = [page, hooks];
