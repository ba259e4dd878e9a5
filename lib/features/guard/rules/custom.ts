import type { Config } from "../../../config/config.ts";
import { parseUserCommand } from "../../../model/command_form.ts";
import { programName } from "../../../shell/model.ts";
import { matchesForm } from "../match_form.ts";
import type { Rule } from "../rule.ts";

/** A rule from the config, whose reader has left out those that do not parse. */
export function customRule({ id, command, loss, instead }: Config["guard"]["rules"][number]): Rule {
  const { programs, form } = parseUserCommand(command);
  const harm = { loss: loss ?? "something that the config protects", instead: instead ?? "ask the user" };
  return {
    id,
    programs: programs.map(programName).join(" "),
    check: ({ args }) => matchesForm(form, args) ? harm : undefined,
    examples: { stop: [], pass: [] },
  };
}
