// The project that the guard's corpora assume. Commands are judged in it, never run.
import * as fs from "node:fs";
import { join } from "node:path";
import { protectedParts } from "../../adapters/hosts.ts";
import { defaultConfig } from "../../lib/config/config.ts";
import { judgeCommand } from "../../lib/features/guard/judge_command.ts";
import { localGuardEnv } from "../../lib/features/guard/local_env.ts";
import { parseCommand } from "../../lib/shell/parse.ts";
import { repoRoot } from "../../scripts/bun.ts";
import { DirectAgent } from "./direct_agent.ts";
import { Sandbox } from "./sandbox.ts";

const IGNORED = ["node_modules", "dist", "build", "target", ".venv", "coverage"];

export function readCorpus(name) {
  return fs.readFileSync(join(repoRoot, "tests/fixtures/corpora", name), "utf8").trim().split("\n").map((line) =>
    JSON.parse(line)
  );
}

export function makeGuardProject(box) {
  box.initRepo({
    ".gitignore": [...IGNORED, ".env"].join("\n"),
    "README.md": "# Shop\n",
    "src/app.ts": "1\n",
    "src/util.ts": "1\n",
  });
  box.git("checkout", "-qb", "unmerged");
  box.git("commit", "-q", "--allow-empty", "-m", "Only here");
  box.git("checkout", "-qb", "feature/x", "main");
  box.git("commit", "-q", "--allow-empty", "-m", "Feature");
  box.write("src/app.ts", "stashed\n");
  box.git("stash", "-q");
  for (const name of ["src/app.ts", "notes.txt", ".env", ...IGNORED.map((dir) => `${dir}/out.js`)]) {
    box.write(name, "2\n");
  }
}

/** The corpora are written for /home/dev. */
export function localised(command, box) {
  return command.replaceAll("/home/dev", box.home);
}

export function misjudged(project, { stop = [], pass = [] }) {
  return [
    ...stop.filter((command) => project.judge(command).length === 0).map((command) => `passed: ${command}`),
    ...pass.flatMap((command) => project.judge(command).map(({ rule }) => `${rule}: ${command}`)),
  ];
}

export class GuardProject {
  box = new Sandbox();

  constructor() {
    makeGuardProject(this.box);
  }

  judge(command, shell = "bash", config = {}) {
    const { project, env } = this.box;
    const settings = { ...defaultConfig().guard, ...config };
    const guardEnv = localGuardEnv({ root: project, env, hosts: protectedParts, writeRoots: settings.writeRoots });
    const text = localised(command, this.box);
    return judgeCommand(
      text,
      parseCommand(text, shell, guardEnv, project, { wrappers: settings.wrappers }),
      guardEnv,
      settings,
    );
  }

  /** The rows of a corpus that the hook, given each as a call about to start, does not judge as labelled. */
  async misjudgedByHook(rows) {
    const agent = new DirectAgent(this.box, crypto.randomUUID());
    // Git's dates are whole seconds, and the project's history must be older than the prompt.
    agent.skewMs = 2000;
    await agent.prompt();
    const wrong = [];
    for (const { command, shell, expect } of rows) {
      const call = agent.call(shell === "powershell" ? "PowerShell" : "Bash", {
        command: localised(command, this.box),
      });
      const { hookSpecificOutput } = await agent.send("PreToolUse", call);
      const stopped = ["ask", "deny"].includes(hookSpecificOutput?.permissionDecision);
      if (stopped !== (expect === "stop")) wrong.push(`${expect}: ${command}`);
    }
    return wrong;
  }

  [Symbol.dispose]() {
    this.box[Symbol.dispose]();
  }
}
