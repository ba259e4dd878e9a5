// How the guard's rules, built-in or the user's, describe a command. In a form, `rm|del*` is an operand,
// `-v|--volumes` is a flag that must be given and `!-n` is one that must not. More operands may follow.

export interface CommandForm {
  /** In order. With `afterAny`, other operands may come before it. */
  operands: { anyOf: string[]; afterAny: boolean }[];
  flags: { anyOf: string[]; given: boolean }[];
  /** The user's rules name their own things, so case counts, and a flag counts whatever its value. */
  exact: boolean;
}

export interface UserCommand {
  /** As written. One that ends in `*` stands for all that start so. */
  programs: string[];
  form: CommandForm;
}

const SHELL_OPERATORS: readonly string[] = ["|", "||", "&&", ">", ">>"];

/** A form of a built-in table. It is in lower case, and its operands are adjacent unless `**` parts them. */
export function parseTableForm(text: string): CommandForm {
  return parseForm(text.split(" ").filter(Boolean), false);
}

/** A `command` of `guard.rules`: a program, then a form with room before every operand. Throws the cause and the fix. */
export function parseUserCommand(text: string): UserCommand {
  const [program = "", ...words] = text.trim().split(/\s+/);
  checkWord(program);
  const programs = alternatives(program);
  for (const path of programs) {
    const name = path.split(/[\\/]/).at(-1)!;
    if (name === "" || name.startsWith("-") || /^\w+=/.test(path)) {
      throw new Error(`"${program}" is not a program. Start with the program's name`);
    }
    if (/\*.|\?/.test(name)) throw new Error(`"${program}" has a wildcard inside it. A program may only end in *`);
  }
  return { programs, form: parseForm(words, true) };
}

function parseForm(words: readonly string[], exact: boolean): CommandForm {
  const form: CommandForm = { operands: [], flags: [], exact };
  for (const [at, word] of words.entries()) {
    checkWord(word);
    if (word.startsWith("-") || word.startsWith("!-")) {
      const given = word.startsWith("-");
      form.flags.push({ anyOf: flagsIn(given ? word : word.slice(1), exact), given });
    } else if (exact) {
      form.operands.push({ anyOf: userOperand(word), afterAny: true });
    } else if (word !== word.toLowerCase()) {
      throw new Error(`"${word}" has a capital. Write it in lower case`);
    } else if (word !== "**") {
      form.operands.push({ anyOf: alternatives(word), afterAny: words[at - 1] === "**" });
    } else if (!words[at + 1] || "-!".includes(words[at + 1]![0]!)) {
      throw new Error("no operand follows **. Remove it");
    }
  }
  return form;
}

/** An operand can hold a `|` of its own, as a regex, SQL or `*curl*|*sh` does, so the whole word always counts. */
function userOperand(word: string): string[] {
  if (!word.includes("|") || /\|[*|]|\|.+\|$/.test(word)) return [word];
  return [word, ...alternatives(word)];
}

function alternatives(word: string): string[] {
  const parts = word.split("|");
  if (word !== "" && parts.includes("")) throw new Error(`"${word}" has an empty alternative. Remove the |`);
  return parts;
}

function flagsIn(word: string, exact: boolean): string[] {
  const flags = alternatives(word);
  for (const flag of flags) {
    if (flag === "-" || flag === "--") throw new Error(`"${flag}" is not a flag. Remove it`);
    if (!flag.startsWith("-")) throw new Error(`"${word}" mixes flags and operands. Write a rule for each`);
    if (!exact && flag.length > 2 && flag !== flag.toLowerCase()) {
      throw new Error(`"${flag}" has a capital. Write it in lower case`);
    }
  }
  return flags;
}

function checkWord(word: string): void {
  if (SHELL_OPERATORS.includes(word)) {
    throw new Error(`"${word}" belongs to the shell, and a rule is about one program. Remove it and what follows`);
  }
  if (word.startsWith('"') || word.startsWith("'")) {
    throw new Error(`${word} starts with a quote, which the shell would remove. Use no quotes, and ? for a space`);
  }
}
