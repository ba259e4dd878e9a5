import { isAmong } from "../../base/names.ts";
import { parseTableForm } from "../../model/command_form.ts";
import { type Call, programName } from "../../shell/model.ts";
import { readOptions } from "../../shell/options.ts";
import { matchesForm } from "./match_form.ts";
import type { Context, Harm, Rule } from "./rule.ts";

/** Programs, between spaces, with the forms of their arguments, between commas. The empty form fits every call. */
export type Forms = Readonly<Record<string, string>>;

export interface Table extends Harm, Pick<Rule, "id" | "examples"> {
  stops: Forms;
  except?: Forms;
  /** Interpreters whose first operand may be one of the programs, as in `php artisan`. */
  launchers?: string;
  /** For what a form cannot say. */
  when?(call: Call, context: Context): boolean;
}

export interface TableRule extends Rule {
  /** A hook parses only the forms of the program at hand, so a test parses them all. */
  forms: readonly Forms[];
}

const REHEARSAL =
  /^(?:--?(?:help|version|dry-?run|what-?if|pretend|preview(?:-only)?|validate-only|generate-cli-skeleton)(?:[=:](?!none|\$?false).*)?|[-/]\?)$/i;

export function tableRule({ id, examples, stops, except = {}, launchers, when, loss, instead }: Table): TableRule {
  return {
    id,
    examples,
    forms: [stops, except],
    // A getter, so that loading a table does no work.
    get programs(): string {
      return [...Object.keys(stops), launchers ?? ""].join(" ");
    },
    check(written, context) {
      const call = launchers && isAmong(written.program, launchers) ? launched(written) : written;
      if (!hasForm(call, stops) || hasForm(call, except) || isRehearsal(call)) return undefined;
      return !when || when(call, context) ? { loss, instead } : undefined;
    },
  };
}

/** A call that only explains itself, or shows what it would do. */
export function isRehearsal({ args }: Call): boolean {
  // With a value, `-h` is a host and `--version` picks a version.
  const hasValue = (at: number): boolean =>
    args[at]!.text.includes("=") || !(args[at + 1]?.text ?? "-").startsWith("-");
  return args[0]?.text === "help" || args.at(-1)?.text === "help" ||
    args.some(({ text }, at) => /^(?:-h$|--?version)/i.test(text) ? !hasValue(at) : REHEARSAL.test(text));
}

export function hasForm({ program, args }: Call, forms: Forms): boolean {
  return Object.entries(forms).some(([programs, list]) =>
    isAmong(program, programs) && list.split(",").map(parseTableForm).some((form) => matchesForm(form, args))
  );
}

export function isListed({ program }: Call, forms: Forms): boolean {
  return Object.keys(forms).some((programs) => isAmong(program, programs));
}

function launched(call: Call): Call {
  const [script, ...args] = readOptions(call.args, "-r --require --import --loader -d -W -X", true).operands;
  const path = script?.text.replace(/\/cli(?:\.js)?$/, "") ?? "";
  return { ...call, program: programName(path), args };
}
