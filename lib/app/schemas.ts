// The parts that several operations' schemas share.
import * as v from "valibot";
import { isRecord } from "../base/is_record.ts";

export const Text = v.string();
export const Texts = v.array(Text);
export const Switch = v.optional(v.boolean());
export const Time = v.pipe(Text, v.isoTimestamp());
/** Another machine's id may end up as an argument, where it must not pass for a flag. */
export const Id = v.pipe(Text, v.regex(/^[^-]/), v.maxLength(512));
export const TurnNumber = v.optional(v.pipe(v.number(), v.safeInteger()));
export const Tests = v.picklist(["passed", "partial", "failed", "unverified", "not-needed"]);
export const AgentState = v.picklist(["working", "needs-input", "done", "stale", "ended"]);
/** The call or background job that an agent is busy with. */
export const Running = v.nullable(v.object({ what: Text, since: Time }));
export const RunOutcome = v.picklist(["passed", "failed", "hidden", "empty", "interrupted", "unknown"]);
export const RunCounts = v.optional(v.object({ passed: v.number(), failed: v.number(), skipped: v.number() }));
export const Commits = v.array(v.object({ id: Text, subject: Text }));
export const Verb = v.picklist(["approve", "deny", "reply"]);

export const ExactSession = v.object({ host: Text, id: Text });
/** A name as the user types it, or one exact session. */
export const SessionName = v.union([Text, ExactSession]);
export type SessionName = v.InferOutput<typeof SessionName>;

/** The fields that say whose a row is. `machine` is null until a front end has fetched the row from another. */
export const WHOSE = { session: Id, shortId: Id, host: Text, machine: v.nullable(Text), cwd: Text };

/** A value whose type a lower layer owns. Only for one that never comes from outside the process. */
export function internal<T>(): v.GenericSchema<T> {
  return v.custom<T>(isRecord);
}
