import type { Part } from "../../hook/part.ts";
import { openRun, resultInEvent } from "./witness.ts";

/** Keeps the runs of events that are entered late. What they covered is settled at the next look at the files. */
export const latePart: Part = {
  name: "tests",
  record(draft) {
    const { event, session, now } = draft;
    openRun(draft, now);
    for (const run of session.runs) {
      const result = resultInEvent(event, run);
      if (result?.status === "running") run.taskId = result.taskId;
      else if (result && result.status !== "unknown") run.result = result;
    }
  },
};
