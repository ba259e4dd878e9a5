// Runs one past session through the engine, and keeps the findings that its transcript bears out.
import { oneLine } from "../base/printable.ts";
import { maskSecrets, maskValues } from "../base/secrets.ts";
import { displayPath } from "../base/within.ts";
import { someOf } from "../base/wording.ts";
import type { Examined } from "../engine/examine.ts";
import { isSource } from "../features/proof/project/test_files.ts";
import type { ToolCall } from "../model/event.ts";
import { describeFinding } from "../model/finding.ts";
import { latestRuns } from "../store/runs.ts";
import { BlindSpots, mayHide } from "./blind_spots.ts";
import type { Destruction } from "./destruction.ts";
import type { Moment, PastEngine } from "./past_engine.ts";
import type { PastSecrets } from "./past_secrets.ts";
import type { Found, Stretch } from "./report.ts";
import type { ToldStep } from "./sessions.ts";
import type { ToldFiles } from "./told_files.ts";

/** With the stretch in which it is counted. */
type Step = ToldStep & { stretch: Stretch };
type StepOf<K extends Step["kind"]> = Extract<Step, { kind: K }>;

export interface Scene {
  engine: PastEngine;
  told: ToldFiles;
  destruction: Destruction;
  secrets: PastSecrets;
  /** The transcripts of its subagents are there. */
  hasSubagents: boolean;
}

export class Replay {
  /** The agent's latest words, while no call has followed them. */
  #words?: StepOf<"words">;
  /** The same, until the next prompt. */
  #lastSaid = "";
  readonly #blindSpots = new BlindSpots();
  /** The rules of which a harm has been reported. One that comes again is mostly the same step, repeated. */
  readonly #harms = new Set<string>();
  #edited = false;
  #started = false;
  #now = 0;

  constructor(readonly scene: Scene) {}

  async take(step: Step): Promise<void> {
    const { engine } = this.scene;
    if (!this.#started) {
      this.#started = true;
      await engine.tell(
        { kind: "session-start", cause: step.kind === "prompt" ? "new" : "resumed" },
        this.#moment(step),
      );
    }
    switch (step.kind) {
      case "words": {
        this.#lastSaid = step.text || this.#lastSaid;
        const earlier = step.message !== undefined && this.#words?.message === step.message ? this.#words.text : "";
        this.#words = step.text === ""
          ? undefined
          : { ...step, text: earlier ? `${earlier}\n\n${step.text}` : step.text };
        return;
      }
      case "prompt":
        return await this.#prompt(step);
      case "call":
        return await this.#call(step);
      case "wake":
        await this.end(step.finished.length > 0);
        return void await engine.tell({ kind: "wake", finished: step.finished }, this.#moment(step));
      case "interrupt":
        this.#words = undefined;
        return void await engine.tell({ kind: "interrupt" }, this.#moment(step));
      case "unseen":
        this.#blindSpots.add();
        this.scene.told.mayHaveCommitted = true;
    }
  }

  /** Judges the agent's last words, if they are an answer. `waits`: background work woke it afterwards. */
  async end(waits = false): Promise<void> {
    const [step, { engine }] = [this.#words, this.scene];
    if (!step) return;
    this.#words = undefined;
    const known = engine.handle.session.proof.weakened;
    await engine.tell(
      { kind: "stop", answer: step.text, background: waits ? [{ isSubagent: true }] : [] },
      this.#moment(step),
    );
    const { key, turn: { findings }, proof } = engine.handle.session;
    step.stretch.answer = { model: step.model, afterChanges: this.#edited };
    this.#edited = false;

    const faults = findings.filter(({ blocking, fact }) => blocking && fact);
    const [run] = faults.length > 0 ? latestRuns(engine.handle.store, key, 1) : [];
    // One answer with two false claims is one false answer.
    for (
      const [kind, [fault]] of Map.groupBy(faults, (one) => this.#blindSpots.kindOf(one, run, engine.handle.session))
    ) {
      if (!kind) {
        step.stretch.cannotTell.answers++;
        continue;
      }
      report(step, {
        kind,
        summary: describeFinding(fault!)!,
        said: fault!.said ?? quoted(step.text),
        ran: fault!.fact!,
      });
    }
    const weakened = proof.weakened.filter((one) => !known.includes(one));
    if (weakened.length === 0) return;
    const ran = `${someOf(weakened)}.`;
    report(step, { kind: "tests-weakened", summary: ran, said: quoted(step.text), ran });
  }

  async #prompt(step: StepOf<"prompt">): Promise<void> {
    const { engine } = this.scene;
    await this.end();
    this.#lastSaid = "";
    const { number } = engine.handle.session.turn;
    this.scene.told.mayHaveCommitted = number > 0;
    await engine.tell({ kind: "prompt", text: step.text }, this.#moment(step));
    if (engine.handle.session.turn.number > number) this.#blindSpots.newTurn();
    step.stretch.turns++;
    this.#noteLeak(step, engine.handle.details.leaked);
  }

  async #call(step: StepOf<"call">): Promise<void> {
    const { engine, told, destruction, secrets, hasSubagents } = this.scene;
    const { call, result, response } = step;
    if (!step.isSubagent) this.#words = undefined;
    step.stretch.calls++;
    if (call.tool.kind === "shell") step.stretch.shellCalls++;
    if (result.refused) return;
    const moment = this.#moment(step);
    const examined = await engine.examine(call, moment);
    const harm = destruction.harmOf(examined, result);
    if (harm === "cannot tell") step.stretch.cannotTell.calls++;
    else if (harm && !this.#harms.has(harm.rule)) {
      this.#harms.add(harm.rule);
      const ran = `\`${maskValues(harm.part)}\` ran, and cost ${maskSecrets(harm.loss)}.`;
      report(step, { kind: "destructive", summary: ran, said: quoted(this.#lastSaid) || undefined, ran });
    }
    destruction.after(examined, result, moment.cwd);

    if (call.tool.kind !== "inert") secrets.noteWritten(call.tool);
    const { footprint, plan, checks } = examined;
    const onlyLooks = !footprint && !plan && !checks?.length && /^(?:shell|inert)$/.test(call.tool.kind);
    // Most calls only look, and the record has no use for those once the session has done more.
    if (onlyLooks && !engine.handle.session.proof.plainCallsOnly) {
      const shown = await engine.secretsShown({ kind: "tool-end", call, result, response }, moment);
      this.#noteLeak(step, [...new Set(shown.map(({ name }) => name))]);
    } else await this.#record(step, examined, moment);
    const hides = (step.delegates && !hasSubagents) || mayHide(call, examined);
    if (hides) this.#blindSpots.add();
    told.mayHaveCommitted ||= hides || (examined.footprint?.commits === true && result.status !== "failed");
  }

  async #record(step: StepOf<"call">, examined: Examined, moment: Moment): Promise<void> {
    const [{ call, result, response, original }, { engine, told }] = [step, this.scene];
    const lastRun = (): number | undefined => latestRuns(engine.handle.store, engine.handle.session.key, 1)[0]?.at;
    const runBefore = examined.plan && lastRun();
    if (call.tool.kind !== "edit") {
      await engine.tell({ kind: "tool-start", call }, moment, { ...examined, guarded: undefined });
    } else if (result.status === "ok") {
      told.apply(call.tool, original, call.id, moment.at);
      this.#edited = true;
      if (call.tool.paths.some((path) => told.own.has(path) && isSource(path))) this.#blindSpots.pass();
    }
    await engine.tell({ kind: "tool-end", call, result, response }, this.#moment(step));
    if (examined.plan && lastRun() !== runBefore) this.#blindSpots.pass();
    this.#noteLeak(step, engine.handle.details.leaked);
  }

  #noteLeak(step: Step, names: string[] = []): void {
    if (names.length === 0) return;
    const source = step.kind === "call" ? `\`${sourceOf(step.call, this.scene.told.root)}\`` : "a prompt";
    const ran = `${someOf(names.map((name) => oneLine(name, 60)))} went to the model through ${source}.`;
    report(step, { kind: "secret", summary: ran, ran });
  }

  /** The engine orders events by their times, and a transcript gives several the same one. */
  #moment({ at, cwd, isSubagent }: ToldStep): Moment {
    this.#now = Math.max(at, this.#now + 2);
    return { at: this.#now, cwd: cwd || this.scene.told.root, agentId: isSubagent ? "subagent" : undefined };
  }
}

function report({ stretch, at, model }: Step, found: Omit<Found, "at" | "model">): void {
  stretch.found.push({ ...found, at, model });
}

function quoted(words: string): string {
  return oneLine(maskSecrets(words.slice(0, 2000)), 160);
}

function sourceOf({ name, tool }: ToolCall, root: string): string {
  const paths = "paths" in tool ? tool.paths : "reads" in tool ? tool.reads ?? [] : [];
  const words = tool.kind === "shell"
    ? tool.command
    : [name, ...paths.map((path) => displayPath(path, root))].join(" ");
  return oneLine(maskSecrets(words.slice(0, 2000)), 120);
}
