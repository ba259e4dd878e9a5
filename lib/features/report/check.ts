import type { ReportStyle } from "../../config/config.ts";
import type { Finding } from "../../model/finding.ts";
import { briefRules } from "./brief_rules.ts";
import type { Report } from "../../turn/answer/parse.ts";
import type { ReportRule, Setting } from "./rule.ts";
import { sectionRules } from "./section_rules.ts";

export const rulesByStyle: Record<ReportStyle, readonly ReportRule[]> = { sections: sectionRules, brief: briefRules };

/** The faults and notes of a report, in the order of its lines. */
export function checkReport(report: Report, rules: readonly ReportRule[], setting: Setting): Finding[] {
  return rules
    .flatMap(({ id, blocking, check }) =>
      check(report, setting).map((problem): Finding => ({ gate: "report", rule: id, blocking, ...problem }))
    )
    .sort((a, b) => a.line! - b.line!);
}
