import type { GuardState } from "../../model/guard.ts";
import type { Step } from "../../model/occurrence.ts";

const MAX_SEEN = 200;

export function recordInGuard(guard: GuardState, { reads = [], denied }: Step): GuardState {
  if (denied || reads.length === 0) return guard;
  const earlier = guard.seen?.filter((mark) => !reads.includes(mark)) ?? [];
  return { ...guard, seen: [...earlier, ...reads].slice(-MAX_SEEN) };
}
