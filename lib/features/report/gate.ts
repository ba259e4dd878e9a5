import type { EventOf } from "../../model/event.ts";
import { asFindings, type Fault, type Finding, type GateInput } from "../../hook/gate.ts";
import { cardProblems } from "./card.ts";
import { checkReport, rulesByStyle } from "./check.ts";
import { reportInstructions } from "./instructions.ts";
import { parseReport } from "../../turn/answer/parse.ts";
import type { Setting } from "./rule.ts";
import { decisionNeedsPicker } from "./section_rules.ts";

export function reportGate(input: GateInput): Finding[] {
  const { event, config, facts } = input;
  if (config.report.mode === "off" || event.agentId) return [];
  switch (event.kind) {
    case "session-start":
    case "prompt": {
      // A resumed conversation has them already, unless it began before we were installed.
      const hasThem = event.kind === "prompt"
        ? !facts.wasCompacted()
        : event.cause === "resumed" && input.session.turn.number > 0;
      return hasThem
        ? []
        : [{ kind: "tell-agent", text: reportInstructions(config.report, facts.capabilities().picker) }];
    }
    case "tool-start":
      return asFindings(judgeCard({ ...input, event }));
    case "tool-end":
      return noteOnAnsweredCard({ ...input, event });
    case "stop":
      return asFindings(judgeStop({ ...input, event }));
    default:
      return [];
  }
}

function judgeStop(input: GateInput<EventOf<"stop">>): Fault[] {
  const { event, session: { turn }, config } = input;
  if (event.answer === undefined) return [];
  const setting = settingOf(input, turn.card.callId !== undefined);
  const final = parseReport(event.answer);
  if (!turn.reportDue) return checkReport(final, [decisionNeedsPicker], setting);

  const rules = rulesByStyle[config.report.style];
  const faults = checkReport(final, rules, setting);
  if (turn.card.answeredAt) {
    // The stop may carry only closing words; the report is then what stood above the card.
    if (!faults.some((fault) => fault.blocking)) return faults;
    const above = input.facts.textAboveCard();
    return above === undefined ? [] : checkReport(parseReport(above), rules, setting);
  }
  if (config.report.card === "always" && setting.picker && !setting.pickerCalled) {
    const message = `After the report, offer next steps with ${setting.picker}, with a "Stop here" option.`;
    faults.push({ gate: "report", rule: "card.missing", blocking: true, message });
  }
  return faults;
}

function judgeCard({ event: { call }, config }: GateInput<EventOf<"tool-start">>): Fault[] {
  if (call.tool.kind !== "picker" || config.report.card === "off") return [];
  return cardProblems(call.tool.questions)
    .map((message): Fault => ({ gate: "report", rule: "card.options", blocking: true, message }));
}

function noteOnAnsweredCard({ event: { call, result }, config }: GateInput<EventOf<"tool-end">>): Finding[] {
  if (call.tool.kind !== "picker" || result.status !== "ok" || config.report.card === "off") return [];
  const problems = cardProblems(call.tool.questions);
  if (problems.length === 0) return [];
  return [{ kind: "tell-agent", text: `Do not ask again. For your next card: ${problems.join(" ")}` }];
}

function settingOf({ config, facts }: GateInput, pickerCalled: boolean): Setting {
  return { picker: config.report.card === "off" ? undefined : facts.capabilities().picker, pickerCalled };
}
