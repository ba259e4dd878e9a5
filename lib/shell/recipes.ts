// As much of a Makefile or justfile as tells which commands a target runs.
import { UNKNOWN } from "./model.ts";

export interface Recipe {
  needs: string[];
  lines: string[];
  /** In a justfile. */
  parameters: string[];
}

export interface RecipeFile {
  /** In the order of the file. */
  recipes: Map<string, Recipe>;
  variables: Map<string, string>;
}

const MAX_RECIPES = 64;
/** In all the rule heads of one Makefile. */
const MAX_EXPANSIONS = 20_000;
const MAX_LENGTH = 16 * 1024;

function logicalLines(text: string): string[] {
  return text.replace(/\\\r?\n[ \t]*/g, " ").split(/\r?\n/);
}

function wordsOf(text: string): string[] {
  return text.split(/\s+/).filter(Boolean);
}

/** `given` holds the variables of the command line, which win over the file's. */
export function readMakefile(text: string, given: ReadonlyMap<string, string>): RecipeFile {
  const variables = new Map([["MAKE", "make"], ["RM", "rm -f"], ...given]);
  const recipes = new Map<string, Recipe>();
  let open: Recipe[] = [];
  let left = MAX_EXPANSIONS;
  const expanded = (part: string): string[] => {
    const budget = { left: Math.min(left, 200) };
    left -= budget.left;
    const words = wordsOf(expandMake(part, variables, budget));
    left += Math.max(budget.left, 0);
    return words;
  };
  for (const raw of logicalLines(text)) {
    if (raw.startsWith("\t")) {
      for (const recipe of open) recipe.lines.push(raw.trim());
      continue;
    }
    const line = raw.split("#", 1)[0]!.trim();
    const [, name, operator, value] = /^(?:export |override )?([\w.-]+)\s*([:?+!]{0,2})=\s*(.*)$/.exec(line) ?? [];
    if (name) {
      const before = variables.get(name);
      if (given.has(name) || (operator === "?" && before !== undefined)) continue;
      variables.set(name, operator === "!" ? UNKNOWN : operator === "+" ? `${before ?? ""} ${value}` : value!);
      continue;
    }
    const [, targets, needs, inline] = /^([^:=]+)::?([^;=]*)(?:;(.*))?$/.exec(line) ?? [];
    if (!targets) continue;
    open = expanded(targets).slice(0, MAX_RECIPES).map((target) => {
      const recipe = recipes.get(target) ?? { needs: [], lines: [], parameters: [] };
      recipe.needs.push(...expanded(needs!));
      if (inline) recipe.lines.push(inline.trim());
      recipes.set(target, recipe);
      return recipe;
    });
  }
  return { recipes, variables };
}

/** `budget` counts the variables that may still be expanded, as one may name itself. */
export function expandMake(
  text: string,
  variables: ReadonlyMap<string, string>,
  budget: { left: number } = { left: 200 },
): string {
  const expand = (part: string): string =>
    part.length > MAX_LENGTH ? UNKNOWN : part.replace(
      /\$(?:\(((?:[^()]|\([^()]*\))*)\)|\{([^{}]*)\}|(.))/g,
      (_, round?: string, curly?: string, single?: string): string => {
        if (single) return single === "$" ? "$" : UNKNOWN;
        const name = round ?? curly!;
        if (name === "CURDIR" || name === "PWD") return "${PWD}";
        // The shell finds a variable that the file does not set in the environment, as make would.
        if (!variables.has(name)) return /^\w+$/.test(name) ? `\${${name}:-}` : UNKNOWN;
        return --budget.left < 0 ? UNKNOWN : expand(variables.get(name)!);
      },
    );
  return expand(text);
}

export function readJustfile(text: string): RecipeFile {
  const variables = new Map<string, string>();
  const recipes = new Map<string, Recipe>();
  let open: Recipe | undefined;
  for (const line of logicalLines(text)) {
    if (/^\s|^$/.test(line)) {
      if (line.trim() !== "") open?.lines.push(line.trim());
      continue;
    }
    open = undefined;
    const [, keyword, name, value] = /^(export |alias |set )?([\w-]+)\s*:=\s*(.*)$/.exec(line) ?? [];
    const [, target, parameters, needs] = /^@?([\w-]+)( [^:]*)?:(?!=)([^#]*)/.exec(line) ?? [];
    if (keyword === "alias ") recipes.set(name!, { needs: [value!.trim()], lines: [], parameters: [] });
    else if (keyword === "set ") variables.set(`set ${name}`, value!);
    else if (name) variables.set(name, /^(["'])([^"']*)\1\s*$/.exec(value!)?.[2] ?? UNKNOWN);
    else if (target) {
      const declared = parameters?.match(/[+*$]{0,2}[\w-]+(?:=(?:"[^"]*"|'[^']*'|\S+))?/g) ?? [];
      open = { needs: needs!.match(/[\w-]+/g) ?? [], lines: [], parameters: declared };
      recipes.set(target, open);
    }
  }
  return { recipes, variables };
}

export function expandJust(text: string, recipe: Recipe, args: readonly string[], file: RecipeFile): string {
  const values = new Map(file.variables);
  recipe.parameters.forEach((parameter, index) => {
    const [, variadic, name, fallback = ""] = /^([+*]?)\W*([\w-]+)(?:=["']?(.*?)["']?)?$/.exec(parameter) ?? [];
    values.set(name!, args.slice(index, variadic ? undefined : index + 1).join(" ") || fallback);
  });
  return text.replace(/\{\{([^{}]*)\}\}/g, (_, name: string) => values.get(name.trim()) ?? UNKNOWN);
}

/** The recipes that these targets run, each once, prerequisites first. */
export function recipesFor(targets: readonly string[], { recipes }: RecipeFile): [name: string, recipe: Recipe][] {
  const seen = new Set<string>();
  const visit = (name: string): [string, Recipe][] => {
    const recipe = recipes.get(name);
    if (!recipe || seen.has(name) || seen.size >= MAX_RECIPES) return [];
    seen.add(name);
    return [...recipe.needs.flatMap(visit), [name, recipe]];
  };
  return targets.flatMap(visit);
}
