import type { Config } from "../../../config/config.ts";
import { programName, texts } from "../../../shell/model.ts";
import { readOptions } from "../../../shell/options.ts";
import { fits } from "../patterns.ts";
import type { Rule } from "../rule.ts";

/** A rule from the config. Its command's operands must appear in order, and its flags anywhere. */
export function customRule({ id, command, loss, instead }: Config["guard"]["rules"][number]): Rule {
  const [program = "", ...words] = command.trim().split(/\s+/);
  return {
    id,
    programs: programName(program),
    check({ args }) {
      const options = readOptions(args);
      const wanted = words.filter((word) => !word.startsWith("-"));
      const found = texts(options.operands).reduce(
        (at, text) => at < wanted.length && fits(wanted[at]!, text) ? at + 1 : at,
        0,
      );
      const flagged = words.every((word) => !word.startsWith("-") || options.has(word));
      if (found < wanted.length || !flagged) return undefined;
      return { loss: loss ?? "something that the config protects", instead: instead ?? "ask the user" };
    },
    examples: { stop: [], pass: [] },
  };
}
