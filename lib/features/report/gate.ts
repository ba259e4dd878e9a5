import type { Config } from "../../config/config.ts";
import type { CardQuestion } from "../../model/event.ts";
import type { Finding } from "../../model/finding.ts";
import type { Handback } from "../../turn/handback.ts";
import { cardProblems } from "./card.ts";
import { checkReport, rulesByStyle } from "./check.ts";
import type { Setting } from "./rule.ts";
import { owedStandsAlone } from "./points_above.ts";
import { decisionNeedsPicker } from "./section_rules.ts";

/** `host.picker` is the host's picker tool, whether or not the config asks for it. */
export function checkStop(handback: Handback, config: Config["report"], host: Setting): Finding[] {
  const { text, answer, aboveCard, cardAnswered, reportDue } = handback;
  if (config.mode === "off" || text === undefined) return [];
  const setting = { ...host, picker: config.card === "off" ? undefined : host.picker };
  if (!reportDue) {
    return checkReport(answer, [decisionNeedsPicker, ...config.style === "sections" ? [owedStandsAlone] : []], setting);
  }

  const rules = rulesByStyle[config.style];
  const findings = checkReport(answer, rules, setting);
  if (cardAnswered) {
    if (!findings.some((finding) => finding.blocking)) return findings;
    return aboveCard ? checkReport(aboveCard.report, rules, setting) : [];
  }
  if (config.card !== "always" || !setting.picker || setting.pickerCalled) return findings;
  const message = `After the report, offer next steps with ${setting.picker}, with a "Stop here" option.`;
  return [...findings, { gate: "report", rule: "card.missing", blocking: true, message }];
}

export function checkCard(questions: readonly CardQuestion[], { mode, card }: Config["report"]): Finding[] {
  if (mode === "off" || card === "off") return [];
  return cardProblems(questions).map((message) => ({ gate: "report", rule: "card.options", blocking: true, message }));
}
