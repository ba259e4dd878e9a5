// Plays one session in one real host.
import { delimiter, join } from "node:path";
import { type Agent, hostEnv, startAgent } from "../hosts/rig/agent.ts";
import type { Host, ModelRequest, Step } from "../hosts/rig/host.ts";
import { hasTmux, type Terminal } from "../hosts/rig/terminal.ts";
import { waitUntil } from "../hosts/rig/wait_until.ts";
import { Sandbox } from "../support/sandbox.ts";
import { repliesFor } from "./replies.ts";
import type { Session, Turn } from "./session.ts";
import { installTapped, type Said, type Tap } from "./tap.ts";

/** An agent that is sent back stands by its answer, up to the cap on blocks. */
const MAX_BLOCKS = 3;
const TURN_TIMEOUT_MS = 90_000;
const ASKS_FOR_FOOTER = /handback status/;

export interface Played {
  prompt: string;
  toolCalls: number;
  said: Said[];
  /** What the model reads and writes for the footer: the call, its output, and the copy in the answer. */
  footer: string;
  /** Needless interruptions, wrong test states, and steps that did not go as scripted. */
  faults: string[];
}

export async function play(host: Host, session: Session, toolchain: Record<string, string>): Promise<Played[]> {
  using sandbox = new Sandbox();
  sandbox.initRepo(session.files);
  const remote = join(sandbox.dir, "remote.git");
  sandbox.git("init", "-q", "--bare", remote);
  sandbox.git("remote", "add", "origin", remote);
  sandbox.git("push", "-qu", "origin", "main");
  sandbox.configure({ report: { mode: "block" }, tests: { mode: "block" }, notify: "off" });
  host.prepare(sandbox);
  const tap = installTapped(sandbox, host.name);
  await using agent = await startAgent(host, sandbox, { install: false });

  const PATH = [toolchain.PATH, hostEnv(sandbox).PATH].filter(Boolean).join(delimiter);
  // A login shell, as Codex starts, resets PATH.
  sandbox.write("../.bash_profile", `export PATH='${PATH}'\n`);

  const options = { env: { ...toolchain, PATH } };
  // Codex is asked for the footer only where a person is watching.
  await using terminal = host.name === "codex" && hasTmux ? await agent.open(options) : undefined;

  const days: Played[] = [];
  for (const turn of session.turns) {
    const played: Played = { prompt: turn.prompt, toolCalls: 0, said: [], footer: "", faults: [] };
    const script = scriptOf(host, turn, sandbox.project, tap, played);
    const unusedSteps = terminal
      ? await typeTurn(terminal, agent, sandbox, turn.prompt, script)
      : (await agent.turn(turn.prompt, script, options)).unusedSteps;
    if (unusedSteps.length > MAX_BLOCKS + 1) played.faults.push("script: the host ended the turn early");
    played.said = tap.drain();
    played.faults.push(...needless(played.said, turn));
    const { tests } = sandbox.json(["show"]);
    if (turn.tests && tests !== turn.tests) played.faults.push(`state: ${tests}, not ${turn.tests}`);
    days.push(played);
  }
  return days;
}

/** Returns the steps that were not needed. */
async function typeTurn(terminal: Terminal, { model }: Agent, sandbox: Sandbox, prompt: string, script: Step[]) {
  const describe = () => `the turn to end:\n${terminal.screen()}`;
  model.steps.push(...script);
  await terminal.type(prompt);
  await waitUntil(() => model.steps.length <= MAX_BLOCKS + 1, describe, TURN_TIMEOUT_MS);
  const isBusy = () => /esc to interrupt/i.test(terminal.screen());
  await waitUntil(() => !isBusy() && !["open", "blocked"].includes(sandbox.json(["show"]).outcome), describe);
  return model.steps.splice(0);
}

function scriptOf(host: Host, turn: Turn, project: string, tap: Tap, played: Played): Step[] {
  const status = `handback status --task "${turn.prompt.split(/\W+/).slice(0, 4).join(" ")}"`;
  let wantsFooter = false;
  let checkLastStep = ({ news }: ModelRequest): void => void (wantsFooter = ASKS_FOR_FOOTER.test(news));
  const calls = turn.actions.flatMap((action) =>
    repliesFor(host.name, action, project).map((reply): Step => (request) => {
      checkLastStep(request);
      checkLastStep = ({ news }) => {
        if (!("sees" in action) || !action.sees || action.sees.test(news)) return;
        played.faults.push(`script: \`${action.run}\` did not print ${action.sees}:\n${news.slice(-600)}`);
      };
      played.toolCalls++;
      return reply;
    })
  );
  const answer = () => {
    if (!wantsFooter) return { text: turn.answer };
    const fenced = `\n\n\`\`\`\n${tap.footer()}\n\`\`\``;
    played.footer = status + tap.footer() + fenced;
    return { text: turn.answer + fenced };
  };
  const closing: Step = (request) => {
    checkLastStep(request);
    return wantsFooter ? { shell: status } : answer();
  };
  return [...calls, closing, ...Array(MAX_BLOCKS + 1).fill(answer)];
}

function needless(said: Said[], { hints = 0, tests }: Turn): string[] {
  const faults = said.filter(({ kind, text }) => {
    // The user should hear of a turn that ends red, and the agent is reminded of it before its footer.
    if (tests === "failed" && /^handback: (?:Tests failed|Before you answer)/.test(text)) return false;
    if (kind === "hint") return hints-- <= 0;
    return kind === "prompt note" ? text.includes("reminder") : kind !== "instructions";
  }).map(({ kind, text }) => `${kind}: ${text}`);
  return [...new Set(faults)];
}
