// A loop whose rounds follow from the text is walked round by round. Any other is walked once for all its rounds.
import type { Statement, While } from "unbash";
import { isCertain, texts, type Word } from "../model.ts";
import { certainText, clauseOutcome } from "./conditions.ts";
import { doubtPositionals, doubtVariables, eitherWay, landing, type Scope } from "./scope.ts";
import { isCommand } from "./status.ts";

type WalkList = (statements: readonly Statement[], scope: Scope) => void;

const MAX_ROUNDS = 64;
const JUMPS_FAR = /\b(?:break|continue) +[^\s;#&|]/;

/** Walks `body` once for each round that `next` starts. */
export function eachRound(scope: Scope, next: () => boolean, body: () => void): void {
  landing("break", scope, () => {
    while (!scope.shell.left && next()) landing("continue", scope, body);
  });
}

/** Walks a loop that runs any number of times. What it may set decides no branch, in it or after it. */
export function anyRounds(text: string, scope: Scope, walk: () => void): void {
  const { shell } = scope;
  const words = new Set<string>();
  // A name with no `$` before it may be assigned, and a function that is named may be called.
  const gather = (source: string): void => {
    for (const [word] of source.matchAll(/(?<![\w$-]|\$\{)[a-z_][\w:-]*/gi)) {
      const defined = !words.has(word) && shell.functions.get(word);
      words.add(word).add(word.split(/[:-]/)[0]!);
      if (defined) gather(defined.source.slice(defined.node.pos, defined.node.end));
    }
  };
  gather(text);
  doubtVariables(shell, words.has("eval") || words.has("source") ? [...shell.variables.keys()] : words);
  if (words.has("shift") || words.has("set")) doubtPositionals(shell);
  landing("break", scope, () => landing("continue", scope, walk));
}

/** Whether `break` and `continue` in this loop reach no further than the loop itself. */
export function jumpsNear(text: string): boolean {
  return !JUMPS_FAR.test(text);
}

export function walkWhile(node: While, scope: Scope, walkList: WalkList): void {
  const { shell } = scope;
  const text = scope.source.slice(node.pos, node.end);
  const body = (): void => walkList(node.body.commands, scope);
  const ends = text.startsWith("until");
  let isOver = false;
  const options = ends ? undefined : optionsRead(node, scope);
  if (options && jumpsNear(text)) {
    return eachRound(scope, () => {
      const round = options.shift()!;
      for (const [name, value] of Object.entries(round)) shell.variables.set(name, [{ text: value }]);
      return options.length > 0;
    }, body);
  }
  // Only a loop over the arguments is sure to end soon.
  if (/\bshift\b/.test(text) && jumpsNear(text)) {
    let rounds = 0;
    isOver = true;
    eachRound(scope, () => {
      const outcome = rounds++ < MAX_ROUNDS ? clauseOutcome(node.clause, scope) : undefined;
      isOver = outcome !== undefined;
      return outcome === !ends;
    }, body);
  }
  if (isOver) return;
  anyRounds(text, scope, () => {
    walkList(node.clause.commands, { ...scope, tested: true });
    eitherWay(scope, body);
  });
}

/** The variables that `getopts` sets in each round, and last in the round that ends the loop. */
function optionsRead({ clause }: While, scope: Scope): Record<string, string>[] | undefined {
  const command = clause.commands.length === 1 ? clause.commands[0]!.command : undefined;
  const given: Word[] | undefined = scope.shell.positionals?.slice(1);
  if (!command || !isCommand(command, "getopts") || command.args.length !== 2 || !given?.every(isCertain)) return;
  const [known, name] = command.args.map((arg) => arg.type === "Word" ? certainText(arg, scope) : undefined);
  if (!known || !name) return undefined;
  const args = texts(given);
  const rounds: Record<string, string>[] = [];
  let at = 0;
  while (/^-./.test(args[at] ?? "") && args[at++] !== "--") {
    for (let letters = args[at - 1]!.slice(1); letters !== "";) {
      const [letter, rest] = [letters[0]!, letters.slice(1)];
      const isValued = known.includes(`${letter}:`);
      const value = isValued ? rest || args[at++] : "";
      if (!known.includes(letter) || value === undefined || rounds.length > MAX_ROUNDS) return undefined;
      rounds.push({ [name]: letter, OPTARG: value, OPTIND: `${at + 1}` });
      letters = isValued ? "" : rest;
    }
  }
  return [...rounds, { [name]: "?", OPTIND: `${at + 1}` }];
}
