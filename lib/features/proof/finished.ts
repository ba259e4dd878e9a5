// Takes the results of open runs.
import { tailOf } from "../../base/json_lines.ts";
import { CUT_MARK, type Event, type ToolResult } from "../../model/event.ts";
import type { ProofState } from "../../model/proof.ts";
import type { OpenRun, Run } from "../../model/run.ts";
import { detailsOf } from "./output/details.ts";
import { type Judgement, judgeRun } from "./output/judge.ts";
import { resultInEvent } from "./record.ts";

const OUTPUT_TAIL_BYTES = 8 * 1024 * 1024;

export interface FinishedRun {
  open: OpenRun;
  judgement: Judgement;
  details: Pick<Run, "failing" | "lastLines">;
  exitCode?: number;
}

/**
 * The open runs whose result is now in. `inTranscript` is for a host whose events do not say. Their output may be
 * long, so it is read here, before the store is locked.
 */
export function finishedRuns(
  { openRuns }: ProofState,
  event: Event,
  inTranscript: (run: OpenRun) => ToolResult | undefined,
): FinishedRun[] {
  return openRuns.flatMap((run): FinishedRun[] => {
    const told = run.result ?? resultInEvent(event, run);
    const result = told && told.status !== "unknown" ? told : inTranscript(run);
    if (!result || result.status === "running") return [];
    const output = wholeOutput(result);
    const judgement = judgeRun(run, { ...result, output });
    return [{ open: run, judgement, details: detailsOf(output, judgement.outcome), exitCode: result.exitCode }];
  });
}

/** A file that is too long is marked as a host marks its cuts. */
function wholeOutput({ output = "", outputFile }: ToolResult): string {
  const text = outputFile ? tailOf(outputFile, OUTPUT_TAIL_BYTES) : "";
  return Buffer.byteLength(text) < OUTPUT_TAIL_BYTES ? text || output : `${output}\n${CUT_MARK}\n${text}`;
}
