import type * as v from "valibot";
import type { Session } from "../model/session.ts";
import type { Running } from "./schemas.ts";

/** Its latest open call, or else the background job that it waits for. */
export function runningOf({ calls, turn, proof, attention }: Session): v.InferOutput<typeof Running> {
  if (attention.phase !== "working") return null;
  const runs = proof.openRuns.map(({ command, startedAt, taskId }) => ({ label: command, at: startedAt, taskId }));
  const jobs = turn.outcome === "waiting" ? [...runs.filter(({ taskId }) => taskId), ...turn.jobs ?? []] : [];
  const { label, at } = calls.findLast(({ overtaken }) => !overtaken) ?? jobs.at(-1) ?? {};
  return label && at ? { what: label, since: new Date(at).toISOString() } : null;
}
