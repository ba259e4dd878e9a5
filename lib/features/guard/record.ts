import type { GuardState } from "../../model/guard.ts";
import type { Step } from "../../model/occurrence.ts";

const MAX_REMEMBERED = 200;
const MAX_UNENDED = 20;

export function recordInGuard(guard: GuardState, step: Step): GuardState {
  if (step.denied) return guard;
  const after = withMade(guard, step);
  return step.reads?.length ? { ...after, seen: withLatest(guard.seen, step.reads) } : after;
}

function withMade(guard: GuardState, { event, making }: Step): GuardState {
  if (event.kind === "tool-start" && making) {
    const pure = (marks: string[] = []): string[] => marks.filter((mark) => !making.mixed.includes(mark));
    const calls = [...guard.making ?? [], { callId: event.call.id, made: making.made }]
      .map(({ callId, made }) => ({ callId, made: pure(made) })).filter(({ made }) => made.length > 0);
    return { ...guard, made: pure(guard.made), making: calls.slice(-MAX_UNENDED) };
  }
  if (event.kind !== "tool-end" || event.result.status === "unknown") return guard;
  const ended = guard.making?.findLast(({ callId }) => callId === event.call.id);
  if (!ended) return guard;
  const made = event.result.status === "ok" && !event.result.unsure ? withLatest(guard.made, ended.made) : guard.made;
  return { ...guard, made, making: guard.making!.filter((one) => one !== ended) };
}

function withLatest(known: string[] = [], latest: string[]): string[] {
  return [...known.filter((mark) => !latest.includes(mark)), ...latest].slice(-MAX_REMEMBERED);
}
