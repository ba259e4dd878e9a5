// The commands here go to each hook as data on stdin. None is ever run.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { repoRoot } from "../../../scripts/bun.ts";
import { Agent } from "../../support/agent.ts";
import { localised, makeGuardProject, readCorpus } from "../../support/guard_project.ts";
import { launcher, type Sandbox } from "../../support/sandbox.ts";
import { launchFor, withPeer } from "../launches.ts";
import { type Contender, EMPTY, fasterBy, type Launch, type Scenario, timeAtMost } from "../scenario.ts";

const PEER = "cc-safety-net";
const COMMANDS = {
  harmless: ["npm run build 2>&1 | tail -20", false],
  cleanup: ["rm -rf dist && mkdir dist", false],
  destructive: ["git checkout -- .", true],
} as const;

/** The peer's command line; none where it cannot run. */
export function withSafetyNet<T = Contender>(make: (argv: string[]) => T[]): T[] {
  const dir = join(repoRoot, "tests/bench/peers/node_modules", PEER, "dist/bin");
  return withPeer(dir, { file: `${PEER}.js`, needs: ["node"] }, (argv) => make([...argv, "hook", "--coding-cli"]));
}

const stops = (stdout: string) => /"permissionDecision": ?"(?:deny|ask)"/.test(stdout);

function printRates(name: string, sandbox: Sandbox, launch: (command: string, shell: string) => Launch): void {
  const rows = readCorpus("guard.jsonl").map(({ command, shell, expect }) => {
    const { argv, ...options } = launch(localised(command, sandbox), shell);
    return { expect, stopped: stops(spawnSync(argv[0], argv.slice(1), { ...options, encoding: "utf8" }).stdout) };
  });
  const share = (label) => {
    const all = rows.filter(({ expect }) => expect === label);
    return `${all.filter(({ stopped }) => stopped).length} of ${all.length}`;
  };
  console.log(`  ${name} stops ${share("stop")} destructive commands, and ${share("pass")} harmless ones.`);
}

export const guard: Scenario = {
  name: "guard",
  title: "judging a command that reaches the guard's rules",
  contenders(sandbox) {
    makeGuardProject(sandbox);
    const agent = new Agent(sandbox, { attended: false });
    agent.prompt();
    const contendersOf = (name: string, argv: string[]): Contender[] => {
      const launch = (command, shell = "bash") =>
        launchFor(agent, argv, "PreToolUse", agent.call(shell === "bash" ? "Bash" : "PowerShell", { command }));
      printRates(name, sandbox, launch);
      return Object.entries(COMMANDS).map(([kind, [command, stopped]]) => ({
        name: `${name}, ${kind}`,
        // A prompt closes the calls that were left open.
        prepare: () => (agent.prompt(), launch(command)),
        verify: ({ stdout }) => assert.equal(stops(stdout), stopped),
      }));
    };
    return [
      ...contendersOf("handback", [...launcher, "hook", "claude"]),
      ...withSafetyNet((argv) => contendersOf(PEER, argv)),
    ];
  },
  targets: [
    timeAtMost(2, "handback, harmless", EMPTY),
    ...Object.keys(COMMANDS).map((kind) => fasterBy(5, `handback, ${kind}`, `${PEER}, ${kind}`)),
  ],
};
