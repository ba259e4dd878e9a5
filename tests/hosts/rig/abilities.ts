// The one table of what hosts can do. Each host fills in every entry, and abilities_test.ts runs those that it has.
import { join } from "node:path";
import type { LaunchOptions } from "./agent.ts";
import { SUBAGENT_PROMPT } from "./chat.ts";
import { pollCommand, startCommand } from "./codex.ts";
import type { Reply, Step } from "./host.ts";

/** How to set it off, why the host lacks it, or the file with a scenario that only this host fits. */
type Entry<T> = T | { lacks: string } | { testedIn: string };

export interface Abilities {
  /** Its own tool that discards a worktree, which is at `path` once `enter` has run, or else is made there by git. */
  worktreeTool: Entry<{ path: string; enter?: Reply; remove(path: string): Reply }>;
  /** After these steps, the host itself sets the agent going again. */
  automaticPrompt: Entry<{ options?: LaunchOptions; steps: Step[]; answer?(text: string): Reply }>;
  /** Its tool that has a text come back later as a prompt. */
  scheduledPrompt: Entry<{ options?: LaunchOptions; schedule(text: string): Reply }>;
  /** Each way to run a command in the background. `collect` fetches its end where the host does not tell it. */
  backgroundRun: Entry<{ ways: Record<string, { start(command: string): Reply; collect?: Step }>; stop?: Step }>;
  /** At a terminal, and yet a hook's question would reach nobody. */
  nobodyToAsk: Entry<{ options?: LaunchOptions; attempt(call: Reply): Step[] }>;
  /** The API says that a limit is reached, and the host has no event for that. */
  silentLimit: Entry<{ headers?: Record<string, string> }>;
}

const tool = (name: string, input: unknown): Reply => ({ tool: { name, input } });
const say = (text: string): Reply => ({ text });
const taskComplete = (summary: string) => tool("task_complete", { summary });
const inAutopilot = { args: ["--autopilot"] };
const NO_TOOL = { lacks: "It has no such tool." };
const NEVER_ASKS = { lacks: "The guard never asks there, and always gives a code." };
const discard = { action: "remove", discard_changes: true };
const claudeInBackground = (command: string) => tool("Bash", { command, run_in_background: true });
const qwenInBackground = (command: string) => tool("run_shell_command", { command, is_background: true });
const opencodeInBackground = (command: string) => tool("shell", { command, background: true });
const copilotInBackground = (command: string, detach = false) =>
  tool("bash", { command, description: "Run", mode: "async", shellId: "t", detach });
const opencodeScript = (name: string, input: unknown) =>
  tool("execute", { code: `return await tools.opencode.${name}(${JSON.stringify(input)})` });
const afterAMinute = { headers: { "retry-after": "60" } };

export const abilities: Record<string, Abilities> = {
  claude: {
    worktreeTool: {
      path: ".claude/worktrees/side",
      enter: tool("EnterWorktree", { name: "side" }),
      remove: () => tool("ExitWorktree", discard),
    },
    automaticPrompt: { testedIn: "tests_gate_test.ts" },
    scheduledPrompt: { testedIn: "guard_agents_test.ts" },
    backgroundRun: { ways: { "in the background": { start: claudeInBackground } } },
    nobodyToAsk: {
      options: { permissions: ["--permission-mode", "dontAsk", "--allowedTools", "Bash"] },
      attempt: (call) => [call, say("Over.")],
    },
    silentLimit: { testedIn: "states_test.ts" },
  },
  codex: {
    worktreeTool: NO_TOOL,
    automaticPrompt: { testedIn: "states_test.ts" },
    scheduledPrompt: NO_TOOL,
    backgroundRun: {
      ways: { "that is polled": { start: (command) => startCommand(`sleep 1 && ${command}`), collect: pollCommand } },
    },
    nobodyToAsk: NEVER_ASKS,
    silentLimit: { testedIn: "states_test.ts" },
  },
  gemini: {
    worktreeTool: NO_TOOL,
    automaticPrompt: { lacks: "No hook fires for the prompts that it sends itself." },
    scheduledPrompt: NO_TOOL,
    backgroundRun: { lacks: "It never tells how one ended, so none counts." },
    nobodyToAsk: NEVER_ASKS,
    silentLimit: { testedIn: "states_test.ts" },
  },
  copilot: {
    worktreeTool: NO_TOOL,
    automaticPrompt: { options: inAutopilot, steps: [say("I am thinking.")], answer: taskComplete },
    scheduledPrompt: {
      options: { args: ["--experimental"] },
      schedule: (prompt) => tool("manage_schedule", { action: "create", interval: "10s", prompt }),
    },
    backgroundRun: {
      ways: {
        "in the background": { start: copilotInBackground },
        "that is detached": {
          start: (command) => copilotInBackground(command, true),
          collect: tool("read_bash", { shellId: "t", delay: 1 }),
        },
      },
      stop: tool("stop_bash", { shellId: "t" }),
    },
    nobodyToAsk: { options: inAutopilot, attempt: (call) => [call, taskComplete("Over.")] },
    silentLimit: { lacks: "While it waits to try again, its own screen says that it works, and no file says more." },
  },
  qwen: {
    worktreeTool: {
      path: ".qwen/worktrees/side",
      enter: tool("enter_worktree", { name: "side" }),
      remove: () => tool("exit_worktree", { name: "side", ...discard }),
    },
    automaticPrompt: { steps: [qwenInBackground("sleep 3"), say("I am waiting.")] },
    scheduledPrompt: { schedule: (prompt) => tool("cron_create", { cron: "* * * * *", prompt, recurring: false }) },
    backgroundRun: {
      ways: { "in the background": { start: qwenInBackground } },
      stop: ({ seen }) => tool("task_stop", { task_id: /\nid: (\S+)/.exec(seen)![1] }),
    },
    nobodyToAsk: {
      attempt: (call) => [{
        ...tool("agent", { description: "A part", prompt: SUBAGENT_PROMPT, subagent_type: "general-purpose" }),
        subagent: [call, say("Over.")],
      }],
    },
    silentLimit: afterAMinute,
  },
  opencode: {
    worktreeTool: NO_TOOL,
    automaticPrompt: { lacks: "It starts no turn by itself." },
    scheduledPrompt: NO_TOOL,
    backgroundRun: NO_TOOL,
    nobodyToAsk: NEVER_ASKS,
    silentLimit: afterAMinute,
  },
  opencode2: {
    worktreeTool: {
      path: "../side",
      remove: (directory) => opencodeScript("worktree_remove", { directory, force: true }),
    },
    automaticPrompt: { steps: [opencodeInBackground("sleep 3"), say("I am waiting.")] },
    scheduledPrompt: {
      options: { env: { OPENCODE_CONFIG: join(import.meta.dirname!, "opencode_schedules.json") } },
      schedule: (prompt) => opencodeScript("schedule_create", { when: { in: "1 minute" }, prompt }),
    },
    backgroundRun: { ways: { "in the background": { start: opencodeInBackground } } },
    nobodyToAsk: NEVER_ASKS,
    silentLimit: afterAMinute,
  },
  pi: {
    worktreeTool: NO_TOOL,
    automaticPrompt: {
      options: { args: ["--extension", join(import.meta.dirname!, "pi_going_on.js")] },
      steps: [say("I am thinking.")],
    },
    scheduledPrompt: NO_TOOL,
    backgroundRun: NO_TOOL,
    nobodyToAsk: { lacks: "At a terminal it can always ask." },
    silentLimit: {},
  },
};
