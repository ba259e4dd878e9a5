import type { EventOf } from "../../model/event.ts";
import type { Draft } from "../../hook/part.ts";
import type { Verdict } from "../../model/verdict.ts";
import { cryptoModule } from "../../base/lazy_modules.ts";
import { gitTopLevel } from "../../base/project_root.ts";
import { oneLine } from "../../base/printable.ts";
import { maskSecrets } from "../../base/secrets.ts";
import { addStop, awaitsGrant, type Interception, isGranted, newCode } from "./grants.ts";
import type { GuardFinding } from "./rule.ts";

/** Asks the user where the host can, and otherwise denies with a code that the user can grant. Never allows. */
export function decideHarm(draft: Draft<EventOf<"tool-start">>, harms: GuardFinding[], canSave: boolean): Verdict {
  const { event, session, config, facts, now } = draft;
  const action = digestOf(event);
  const earlier = session.stops.find((stop) => stop.action === action);
  if (earlier?.code && isGranted(earlier.grantedAt, now)) {
    earlier.code = earlier.grantedAt = undefined;
    draft.log({
      kind: "grant",
      summary: `Used the grant for ${earlier.part}`,
      detail: { rule: earlier.rule, part: earlier.part },
    });
    return {};
  }

  const answer = config.guard.mode === "observe" ? "observed" : facts.capabilities().canAsk ? "asked" : "denied";
  // The same action keeps its code, so that an agent which tries again does not void what the user is typing.
  const code = answer !== "denied" || !canSave
    ? undefined
    : earlier && awaitsGrant(earlier, now)
    ? earlier.code
    : newCode(crypto.getRandomValues(new Uint8Array(4)));
  const [first] = harms as [GuardFinding];
  // A folder is offered only when opening it would let this whole action through.
  const folder = harms.every((harm) => harm.folder === first.folder) ? first.folder : undefined;
  const [part, loss] = [maskSecrets(first.part), oneLine(maskSecrets(first.loss), 400)];
  const stop: Interception = {
    ...first,
    part,
    loss,
    folder,
    action,
    callId: event.call.id,
    at: now,
    turn: session.turn.number,
    answer,
    code,
  };
  addStop(session, stop);
  draft.log({
    kind: "guard-stop",
    summary: `${answer}: ${part}`,
    detail: { rule: stop.rule, part, loss, answer, code },
  });

  if (answer === "observed") return {};
  const lines = harms.map((harm) =>
    `\`${harm.part}\` would cost ${harm.loss}. Instead: ${harm.instead}. [${harm.rule}]`
  );
  if (answer === "asked") {
    const opens = opensRepo(stop) ? [`Yes also opens ${folder} to this session.`] : [];
    return { decision: { kind: "ask", reason: [...lines, ...opens].join("\n") } };
  }
  const reason = ["Stopped, and nothing ran.", ...lines, howToAllow(stop)].join("\n");
  return {
    decision: { kind: "deny", reason },
    toUser: code && `Stopped \`${part}\`. To let it run once, type: allow ${code}`,
  };
}

/** Work in another repo is one question, not one per file. Any other folder is opened only on request. */
export function opensRepo({ folder }: Interception): boolean {
  return folder !== undefined && gitTopLevel(folder) === folder;
}

function howToAllow({ code, folder }: Interception): string {
  if (!code) return "Do not get around this. If it is needed, ask the user to do it.";
  const whole = folder ? ` (\`allow ${code} --session\` opens ${folder})` : "";
  return `Do not get around this. If it is needed, ask the user to reply \`allow ${code}\`${whole}, then repeat it exactly.`;
}

function digestOf({ call: { tool }, cwd }: EventOf<"tool-start">): string {
  const exact = tool.kind === "shell" ? tool.command : tool.kind === "edit" ? [tool.paths, tool.input] : tool;
  return cryptoModule().createHash("sha256").update(JSON.stringify([cwd, exact])).digest(
    "base64url",
  );
}
