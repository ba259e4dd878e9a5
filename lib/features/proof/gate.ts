// All of the tests gate that needs a scan, for the hook to load at once.
export type { TestRecord } from "./assess.ts";
export { checkStop, warningBeforeAnswer } from "./check.ts";
export { closeTurn, withWeakened } from "./close_turn.ts";
export { logNoteOn } from "./messages.ts";
export { settleRuns } from "./settle.ts";
