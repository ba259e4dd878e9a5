import type { Report } from "../../turn/answer/parse.ts";

export interface Problem {
  line: number;
  message: string;
}

/** What the rules know of the turn around a report. */
export interface Setting {
  /** The picker tool that decisions must go through, if any. */
  picker?: string;
  /** The turn called it. */
  pickerCalled: boolean;
}

/** The checker and the agent's instructions are both made from these. */
export interface ReportRule {
  id: string;
  blocking: boolean;
  /** This rule's part of the instructions. Rules that another one's words cover have none. */
  teach?(setting: Setting): string;
  check(report: Report, setting: Setting): Problem[];
}
