// A real host CLI in a sandbox, with handback installed and a scripted model behind it.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { findProgram, isWindows, type Sandbox } from "../../support/sandbox.ts";
import { adapterOf, type Host, type Launch, type ModelRequest, type Step } from "./host.ts";
import { type ScriptedModel, startModel } from "./scripted_model.ts";
import { openTerminal, type Terminal } from "./terminal.ts";

const TURN_TIMEOUT_MS = 90_000;

export interface LaunchOptions {
  /** Replaces the host's arguments that let the shell and edit tools run unasked. */
  permissions?: string[];
  args?: string[];
  env?: Record<string, string>;
  cwd?: string;
}

export interface Turn {
  /** What the host printed as its answer. */
  answer: string;
  stderr: string;
  /** One for each reply that the main agent gave in this turn. */
  requests: ModelRequest[];
  unusedSteps: Step[];
}

/** One session of a host. Start two agents in a sandbox for two sessions. */
export interface Agent extends AsyncDisposable {
  model: ScriptedModel;
  /** Runs a headless turn, and throws if the host fails. Later turns resume the session. */
  turn(prompt: string, script: Step[], options?: LaunchOptions): Promise<Turn>;
  /** Starts the interactive host in tmux, ready for a prompt. Push its replies onto `model.steps`. */
  open(options?: LaunchOptions): Promise<Terminal>;
}

/** `install: false` is for a sandbox whose hooks were registered in another way, and "none" for one with no hooks. */
export async function startAgent(host: Host, sandbox: Sandbox, { install = true } = {}): Promise<Agent> {
  host.prepare(sandbox);
  if (install === true) {
    const { status, stdout, stderr } = sandbox.run(["install", "--host", adapterOf(host)], {
      // So that it can ask the host for its version.
      env: { PATH: [sandbox.env.PATH, dirname(host.command()[0]!)].join(delimiter) },
    });
    assert.equal(status, 0, stdout + stderr);
  }

  const model = await startModel(host, sandbox.project);
  const connection = host.connect(model.url, sandbox);
  const env = { ...hostEnv(sandbox), ...connection.env };
  const launch = (args: string[], options: LaunchOptions = {}): Launch => ({
    argv: [...host.command(), ...args],
    env: { ...env, ...options.env },
    cwd: options.cwd ?? sandbox.project,
  });
  const argsFor = ({ permissions = host.permissions, args = [] }: LaunchOptions) => [
    ...connection.args,
    ...permissions,
    ...args,
  ];
  if (install !== "none") await host.trustHooks?.(launch(connection.args)).catch((error) => abandon(model, error));

  return {
    model,
    async turn(prompt, script, options = {}) {
      const earlier = model.requests.length;
      model.steps.push(...script);
      const output = await runToEnd(launch(host.headless(argsFor(options), model.session), options), prompt);
      return { ...output, requests: model.requests.slice(earlier), unusedSteps: model.steps.splice(0) };
    },
    async open(options = {}) {
      const terminal = openTerminal(sandbox, launch(argsFor(options), options));
      await terminal.waitFor(host.ready).catch((error) => abandon(terminal, error));
      return terminal;
    },
    [Symbol.asyncDispose]: () => model[Symbol.asyncDispose](),
  };
}

async function abandon(resource: AsyncDisposable, error: unknown): Promise<never> {
  await resource[Symbol.asyncDispose]();
  throw error;
}

/** The sandbox's environment, plus what an agent's shell needs: the system's programs, node and npm. */
export function hostEnv(sandbox: Sandbox): Record<string, string> {
  const temp = join(sandbox.dir, "tmp");
  mkdirSync(temp, { recursive: true });
  const node = findProgram("node");
  const system = isWindows ? [process.env.PATH] : ["/usr/local/bin", "/usr/bin", "/bin", "/usr/sbin", "/sbin"];
  return {
    ...sandbox.env,
    PATH: [sandbox.env.PATH, ...(node ? [dirname(node)] : []), ...system].join(delimiter),
    ...(isWindows
      ? { TEMP: temp, TMP: temp, ComSpec: process.env.ComSpec!, PATHEXT: process.env.PATHEXT! }
      : { TMPDIR: temp, SHELL: "/bin/bash", LANG: "C.UTF-8" }),
    // On Windows, Codex asks the system for the home folder and ignores USERPROFILE.
    ...(isWindows && { CODEX_HOME: join(sandbox.home, ".codex") }),
    npm_config_update_notifier: "false",
  } as Record<string, string>;
}

async function runToEnd({ argv, env, cwd }: Launch, input: string): Promise<{ answer: string; stderr: string }> {
  const child = spawn(argv[0]!, argv.slice(1), { cwd, env, timeout: TURN_TIMEOUT_MS, killSignal: "SIGKILL" });
  // A host that ends before it reads its prompt shows in the exit status.
  child.stdin.on("error", () => {}).end(input);
  const [stdout, stderr, [status, signal]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  assert.equal(status, 0, `${argv[0]} ended with ${signal ?? status}:\n${stdout}\n${stderr}`);
  return { answer: stdout.trim(), stderr };
}
