import { oneLine } from "../../base/printable.ts";
import { maskSecrets, maskValues } from "../../base/secrets.ts";
import { sha256 } from "../../base/sha256.ts";
import type { EventOf } from "../../model/event.ts";
import { awaitsGrant, type GuardState, type Interception, isGranted } from "../../model/guard.ts";
import type { Verdict } from "../../model/verdict.ts";
import type { LogNote } from "../../store/log/record.ts";
import { opensRepo } from "./grants.ts";
import type { GuardFinding } from "./rule.ts";

const MAX_INTERCEPTIONS = 10;
const MAX_COMMAND_LENGTH = 4000;
/** No letters that look like digits, and always a letter then a digit, so that a code is never a word or a port. */
const LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ";
const DIGITS = "23456789";

export interface Harmful {
  event: EventOf<"tool-start">;
  /** The whole of a shell call, as the user may see it. */
  command?: string;
  harms: GuardFinding[];
  answer: Interception["answer"];
  /** False when a code could not be saved. */
  canGrant: boolean;
  turn: number;
  now: number;
}

/** Asks the user where the host can, and otherwise denies with a code that the user can grant. Never allows. */
export function decideHarm(
  guard: GuardState,
  { event, command, harms, answer, canGrant, turn, now }: Harmful,
): { guard: GuardState; verdict: Verdict; note: LogNote } {
  const action = digestOf(event);
  const earlier = guard.interceptions.find((one) => one.action === action);
  const replacing = (interception: Interception): GuardState => ({
    ...guard,
    interceptions: [...guard.interceptions.filter((one) => one !== earlier).slice(1 - MAX_INTERCEPTIONS), interception],
  });
  if (earlier?.code && isGranted(earlier.grantedAt, now)) {
    const { rule, part } = earlier;
    const note: LogNote = { kind: "grant", summary: `Used the grant for ${part}`, detail: { rule, part } };
    return { guard: replacing({ ...earlier, code: undefined, grantedAt: undefined }), verdict: {}, note };
  }

  // The same action keeps its code, so that an agent which tries again does not void what the user is typing.
  const code = answer !== "denied" || !canGrant
    ? undefined
    : earlier && awaitsGrant(earlier, now)
    ? earlier.code
    : newCode();
  const [first] = harms as [GuardFinding];
  // A folder is offered only when opening it would let this whole action through.
  const folder = harms.every((harm) => harm.folder === first.folder) ? first.folder : undefined;
  const [part, loss] = [maskValues(first.part), oneLine(maskSecrets(first.loss), 400)];
  const interception = { ...first, part, loss, folder, action, callId: event.call.id, at: now, turn, answer, code };
  return {
    guard: replacing(code && command && command !== part ? { ...interception, command: cut(command) } : interception),
    verdict: verdictOn(interception, harms),
    note: { kind: "guard-stop", summary: `${answer}: ${part}`, detail: { rule: first.rule, part, loss, answer, code } },
  };
}

function cut(command: string): string {
  const more = command.length - MAX_COMMAND_LENGTH;
  return more > 0
    ? `${command.slice(0, MAX_COMMAND_LENGTH)}\n… and ${more} more characters, which are not shown`
    : command;
}

function verdictOn(interception: Interception, harms: GuardFinding[]): Verdict {
  const { answer, folder, code, part } = interception;
  if (answer === "observed") return {};
  const lines = harms.map((harm) =>
    `\`${harm.part}\` would cost ${harm.loss}. Instead: ${harm.instead}. [${harm.rule}]`
  );
  if (answer === "asked") {
    const opens = opensRepo(interception) ? [`Yes also opens ${folder} to this session.`] : [];
    return { decision: { kind: "ask", reason: [...lines, ...opens].join("\n") } };
  }
  return {
    decision: { kind: "deny", reason: ["Stopped, and nothing ran.", ...lines, howToAllow(interception)].join("\n") },
    toUser: code && `Stopped \`${part}\`. To let it run once, type: allow ${code}`,
  };
}

function howToAllow({ code, folder }: Interception): string {
  if (!code) return "Do not get around this. If it is needed, ask the user to do it.";
  const whole = folder ? ` (\`allow ${code} --session\` opens ${folder})` : "";
  return `Do not get around this. If it is needed, ask the user to reply \`allow ${code}\`${whole}, then repeat it exactly.`;
}

function newCode(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(4));
  return [LETTERS, DIGITS, LETTERS + DIGITS, LETTERS + DIGITS].map((set, at) => set[bytes[at]! % set.length]).join("");
}

function digestOf({ call: { name, tool }, cwd }: EventOf<"tool-start">): string {
  const exact = tool.kind === "shell" ? tool.command : tool.kind === "edit" ? [tool.paths, tool.input] : [name, tool];
  return Buffer.from(sha256(JSON.stringify([cwd, exact])), "hex").toString("base64url");
}
