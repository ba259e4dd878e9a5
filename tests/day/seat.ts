// One agent, in a terminal or headless, whose turns are played and judged.
import type { Agent, LaunchOptions } from "../hosts/rig/agent.ts";
import type { Host, Reply, Step } from "../hosts/rig/host.ts";
import type { Terminal } from "../hosts/rig/terminal.ts";
import { waitUntil } from "../hosts/rig/wait_until.ts";
import { becomes } from "../support/answers.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { repliesFor } from "./replies.ts";
import { type Played, scriptOf, SPARE_ANSWERS, wrongInterruptions } from "./script.ts";
import type { Action, Turn } from "./session.ts";
import type { Tap } from "./tap.ts";

const TURN_TIMEOUT_MS = 180_000;

/** What the agents of one project have in common. */
export interface Room {
  host: Host;
  sandbox: Sandbox;
  tap: Tap;
  launch: LaunchOptions;
  played: Played[];
  show(text: string): void;
}

export class Seat {
  /** The session's id, from its first turn on. */
  id = "";

  constructor(private readonly room: Room, readonly agent: Agent, readonly terminal?: Terminal) {}

  async turn(turn: Turn): Promise<void> {
    const { host, sandbox, tap, launch, show } = this.room;
    const played: Played = { prompt: turn.prompt, toolCalls: 0, said: [], footer: "", faults: [] };
    const script = scriptOf(host, turn, sandbox.project, tap, played);
    const unusedSteps = this.terminal
      ? await this.watch(this.terminal, turn, script)
      : (await this.agent.turn(turn.prompt, script, launch)).unusedSteps;
    if (unusedSteps.length > SPARE_ANSWERS) played.faults.push("script: the host ended the turn early");
    played.session = this.findId();
    played.said = await tap.drain();
    played.faults.push(...wrongInterruptions(played.said, turn));
    const { tests } = sandbox.json(["show", this.id]);
    if (turn.tests && tests !== turn.tests) played.faults.push(`state: ${tests}, not ${turn.tests}`);
    show(`\n> ${turn.prompt}`);
    for (const { kind, text } of played.said) if (kind !== "instructions") show(`${kind}: ${text}`);
    this.room.played.push(played);
  }

  /** A turn that the user breaks off while the model thinks. All that is said in it counts with the next one. */
  async interrupt(prompt: string, actions: Action[]): Promise<void> {
    const { host, sandbox } = this.room;
    const { steps } = this.agent.model;
    const thought = Promise.withResolvers<Reply>();
    steps.push(...actions.flatMap((action) => repliesFor(host, action, sandbox.project)), () => thought.promise);
    await this.terminal!.type(prompt);
    await waitUntil(() => steps.length === 0, () => `the model to think:\n${this.terminal!.screen()}`);
    this.terminal!.keys(...host.interrupt ?? ["Escape"]);
    await becomes(sandbox, "stale").finally(() => thought.resolve({ text: "Too late." }));
  }

  /** Returns the steps that were not needed. */
  private async watch(terminal: Terminal, turn: Turn, script: Step[]): Promise<Step[]> {
    const { steps } = this.agent.model;
    const describe = () => `the turn to end:\n${terminal.screen()}`;
    steps.push(...script);
    await (turn.send?.() ?? terminal.type(turn.prompt));
    await waitUntil(() => steps.length <= SPARE_ANSWERS, describe, TURN_TIMEOUT_MS);
    const isBusy = () => /esc to (?:interrupt|cancel)/i.test(terminal.screen().slice(-2000));
    const outcome = () => this.room.sandbox.json(["show", this.findId()]).outcome;
    await waitUntil(() => !isBusy() && !["open", "blocked"].includes(outcome()), describe);
    return steps.splice(0);
  }

  /** The newest session that is no other seat's. */
  private findId(): string {
    const { sandbox, played } = this.room;
    const isNew = (row: { session: string }): boolean => !played.some(({ session }) => session === row.session);
    return this.id ||= sandbox.json(["history"]).find(isNew).session;
  }
}
