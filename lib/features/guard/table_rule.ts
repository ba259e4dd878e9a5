import { type Call, programName, type Word } from "../../shell/model.ts";
import { readOptions } from "../../shell/options.ts";
import { fits } from "./patterns.ts";
import type { Context, Harm, Rule } from "./rule.ts";

/**
 * Programs, between spaces, with forms of their arguments, between commas. In a form, `rm|del*` is the next operand,
 * `**` is any number of operands, `-v|--volumes` is a flag that must be given and `!-n` is one that must not.
 * More operands may follow, so the empty form fits every call. Operands are written in lower case.
 */
export type Forms = Readonly<Record<string, string>>;

export interface Table extends Harm, Pick<Rule, "id" | "examples"> {
  stops: Forms;
  except?: Forms;
  /** Interpreters whose first operand may be one of the programs, as in `php artisan`. */
  launchers?: string;
  /** For what a form cannot say. */
  when?(call: Call, context: Context): boolean;
}

const REHEARSAL =
  /^(?:--?(?:help|version|dry-?run|what-?if|pretend|preview(?:-only)?|validate-only|generate-cli-skeleton)(?:[=:](?!none|\$?false).*)?|[-/]\?)$/i;

export function tableRule({ id, examples, stops, except = {}, launchers, when, loss, instead }: Table): Rule {
  return {
    id,
    examples,
    // A getter, so that loading a table does no work.
    get programs(): string {
      return [...Object.keys(stops), launchers ?? ""].join(" ");
    },
    check(written, context) {
      const call = launchers && names(launchers, written.program) ? launched(written) : written;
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
    names(programs, program) && list.split(",").some((form) => fitsForm(form.split(" ").filter(Boolean), args))
  );
}

export function isListed({ program }: Call, forms: Forms): boolean {
  return Object.keys(forms).some((programs) => names(programs, program));
}

function names(programs: string, program: string): boolean {
  return programs.split(" ").some((name) =>
    name.endsWith("*") ? program.startsWith(name.slice(0, -1)) : name === program
  );
}

function launched(call: Call): Call {
  const [script, ...args] = readOptions(call.args, "-r --require --import --loader -d -W -X", true).operands;
  const path = script?.text.replace(/\/cli(?:\.js)?$/, "") ?? "";
  return { ...call, program: programName(path), args };
}

function fitsForm(parts: readonly string[], args: readonly Word[]): boolean {
  const isFlag = (part: string): boolean => /^!?-/.test(part);
  return fitsOperands(parts.filter((part) => !isFlag(part)), args) &&
    parts.filter(isFlag).every((part) =>
      part.replace("!", "").split("|").some((flag) => hasFlag(flag, args)) !== part.startsWith("!")
    );
}

function hasFlag(flag: string, args: readonly Word[]): boolean {
  return args.some(({ text }) => {
    if (flag.length === 2) return /^-[a-zA-Z]{1,5}(?:=|\d|$)/.test(text) && text.split("=")[0]!.includes(flag[1]!);
    return !text.endsWith("=false") && [text, text.split("=")[0]!].some((given) => fits(flag, given.toLowerCase()));
  });
}

/** A word after a flag may be its value or an operand. Both readings are tried, so no table lists a tool's flags. */
function fitsOperands(parts: readonly string[], args: readonly Word[]): boolean {
  let reached = new Set([0]);
  for (const [at, { text }] of args.entries()) {
    if (reached.has(parts.length) || reached.size === 0) break;
    if (text.startsWith("-")) continue;
    const next = new Set(/^-[^=]+$/.test(args[at - 1]?.text ?? "") ? reached : []);
    for (const from of reached) {
      const index = parts[from] === "**" ? from + 1 : from;
      if (index > from) next.add(from);
      if (parts[index]!.split("|").some((pattern) => fits(pattern, text.toLowerCase()))) next.add(index + 1);
    }
    reached = next;
  }
  return reached.has(parts.length);
}
