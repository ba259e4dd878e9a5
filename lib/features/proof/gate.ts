// All of the tests gate that needs a scan, for the hook to load at once.
export { checkStop, type TestRecord, warningBeforeAnswer } from "./check.ts";
export { closeTurn, withWeakened } from "./close_turn.ts";
export { logNoteOn } from "./messages.ts";
export { settleRuns } from "./settle.ts";
