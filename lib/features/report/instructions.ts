import type { Config, ReportStyle } from "../../config/config.ts";
import { rulesByStyle } from "./check.ts";

export const EXAMPLES: Record<ReportStyle, string> = {
  sections: `## ✅ DONE
**Exports include archived orders (#87)**

All 31 tests pass.

## ⏳ PENDING
**you: restart the export worker**

Run \`deploy restart exports\`, or it omits them.`,
  brief: `Exports now include archived orders.

- The CSV has a new status column.
- The export worker needs a restart to pick it up.

Verified: all 31 tests pass.`,
};

/** What the agent is told at session start and after compaction. `picker` is the host's picker tool, if it has one. */
export function reportInstructions({ style, card }: Config["report"], picker: string | undefined): string {
  const setting = { picker: card === "off" ? undefined : picker, pickerCalled: false };
  return [
    "End a turn that changed something (files, a commit, a deploy, a background job) with a report for a cold " +
    "reader. Chat and read-only turns need none.",
    ...rulesByStyle[style].map((rule) => rule.teach?.(setting)),
    card === "always" && picker &&
    `After every report, offer next steps with ${picker}, with a "Stop here" option.`,
    `Example:\n${EXAMPLES[style]}`,
  ].filter(Boolean).join("\n");
}
