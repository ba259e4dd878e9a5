import type { GateInput, StopGate } from "./gate.ts";

/** Whether a gate's faults are sent back, or only recorded. `auto` blocks only where that cannot cost the answer. */
export function enforces({ config, facts }: GateInput, gate: StopGate): boolean {
  const { mode } = config[gate];
  return mode === "block" || (mode === "auto" && facts.capabilities().blockKeepsAnswer);
}
