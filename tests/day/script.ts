// A turn as the model's replies, and what was wrong with how it went.
import type { Host, ModelRequest, Step } from "../hosts/rig/host.ts";
import { repliesFor } from "./replies.ts";
import type { Turn } from "./session.ts";
import type { Said, Tap } from "./tap.ts";

/** An agent that is sent back stands by its answer, up to the cap on blocks. One more follows the footer's call. */
export const SPARE_ANSWERS = 4;
const ASKS_FOR_FOOTER = /handback status/;

export interface Played {
  session?: string;
  prompt: string;
  toolCalls: number;
  said: Said[];
  /** What the model reads and writes for the footer: the call, its output, and the copy in the answer. */
  footer: string;
  /** Needless interruptions, dead ends, wrong test states, and steps that did not go as scripted. */
  faults: string[];
}

export function scriptOf(host: Host, turn: Turn, project: string, tap: Tap, played: Played): Step[] {
  const status = `handback status --task "${turn.prompt.split(/\W+/).slice(0, 4).join(" ")}"`;
  const fail = (error: Error): void => void played.faults.push(`user: ${error.message}`);
  let wantsFooter = false;
  let checkLastStep = ({ news }: ModelRequest): void => void (wantsFooter = ASKS_FOR_FOOTER.test(news));

  function callsOf(actions: Turn["actions"]): Step[] {
    return actions.flatMap((action, index) => {
      if (typeof action === "function") return [];
      const meanwhile = actions[index - 1];
      return repliesFor(host, action, project).map((reply, part): Step => async (request) => {
        checkLastStep(request);
        checkLastStep = ({ news }) => {
          if (!("sees" in action) || !action.sees || action.sees.test(news)) return;
          played.faults.push(`script: \`${action.run}\` did not print ${action.sees}:\n${news.slice(-600)}`);
        };
        if (part === 0 && typeof meanwhile === "function") await Promise.try(meanwhile).catch(fail);
        if ("decide" in action) action.decide().catch(fail);
        played.toolCalls++;
        return reply;
      });
    });
  }

  const { actions, answer: text } = turn.mend ?? turn;
  const answer = () => {
    if (!wantsFooter) return { text };
    const fenced = `\n\n\`\`\`\n${tap.footer()}\n\`\`\``;
    played.footer = status + tap.footer() + fenced;
    return { text: text + fenced };
  };
  const closing: Step = (request) => {
    checkLastStep(request);
    return wantsFooter ? { shell: status } : answer();
  };
  const firstAnswer: Step = (request) => {
    checkLastStep(request);
    checkLastStep = () => {};
    return { text: turn.answer };
  };
  const firstTry = turn.mend ? [...callsOf(turn.actions), firstAnswer] : [];
  return [...firstTry, ...callsOf(actions), closing, ...Array(SPARE_ANSWERS).fill(answer)];
}

/** Each interruption that the turn did not earn, and each that it earned and did not get. */
export function wrongInterruptions(said: Said[], { hints = 0, earns = [], tests }: Turn): string[] {
  const needless = said.filter(({ kind, text }) => {
    if (earns.some((pattern) => pattern.test(text))) return false;
    // The user should hear of a turn that ends red, and the agent is reminded of it before its footer.
    if (tests === "failed" && /^handback: (?:Tests failed|Before you answer)/.test(text)) return false;
    if (kind === "hint") return hints-- <= 0;
    return kind === "prompt note" ? text.includes("reminder") : kind !== "instructions";
  }).map(({ kind, text }) => `${kind}: ${text}`);
  const missed = earns.filter((pattern) => !said.some(({ text }) => pattern.test(text)));
  return [...new Set(needless), ...missed.map((pattern) => `missed: ${pattern}`)];
}
