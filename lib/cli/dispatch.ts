import { utilModule } from "../base/lazy_modules.ts";
import { version } from "../base/version.ts";
import { oneLine, printable } from "../base/printable.ts";
import { type Arguments, type Command, type ExitCode, UsageError } from "./command.ts";
import { failureOf } from "./failure.ts";
import { helpFor, overview } from "./help.ts";
import { commands } from "./list.ts";
import { print, printError } from "./output.ts";

/** Runs the command that `argv` names. Never throws: a person gets a message, not a stack trace. */
export async function dispatch(argv: string[]): Promise<ExitCode> {
  try {
    return await run(argv);
  } catch (error) {
    const { message, exitCode } = failureOf(error);
    printError(`handback: ${printable(message)}`);
    return exitCode;
  }
}

async function run([name, ...rest]: string[]): Promise<ExitCode> {
  if (name === "help" && rest[0]) return run([rest[0], "--help"]);
  if (name === undefined || ["help", "--help", "-h"].includes(name)) return printed(overview());
  if (name === "--version" || name === "-V") return printed(`handback ${version}`);
  if (name === "board" && rest.join() === "--line") return (await import("./status_bar.ts")).printStatusLine();
  if (!Object.hasOwn(commands, name)) {
    throw new UsageError(`"${oneLine(name)}" is not a command. The commands: ${Object.keys(commands).join(", ")}.`);
  }
  const { command } = await commands[name]!.load();
  const args = parse(name, command, rest);
  if (args.has("help")) return printed(helpFor(name, command));
  return command.run(args);
}

function printed(text: string): ExitCode {
  print(text);
  return 0;
}

function parse(name: string, command: Command, args: string[]): Arguments {
  const refuse = (cause: string): UsageError => new UsageError(`${cause} See \`handback ${name} --help\`.`);
  const flags: Command["flags"] = { ...command.flags, help: { help: "" } };
  const options = Object.fromEntries(
    Object.entries(flags).map(([flag, { value }]) => [flag, { type: value ? "string" : "boolean" } as const]),
  );
  const { tokens, positionals } = utilModule().parseArgs({ args, options, strict: false, tokens: true });
  const terminator = command.takesPaths ? tokens.find(({ kind }) => kind === "option-terminator") : undefined;
  const paths = terminator ? positionals.splice(positionals.length - (args.length - terminator.index - 1)) : [];
  const given = new Map<string, string[]>();
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const key = token.rawName === "-h" ? "help" : token.name;
    const flag = Object.hasOwn(flags, key) ? flags[key] : undefined;
    if (!flag) throw refuse(`${name} has no flag ${oneLine(token.rawName)}.`);
    if (Boolean(flag.value) !== (token.value !== undefined)) {
      throw refuse(`--${key} ${flag.value ? "needs a" : "takes no"} value.`);
    }
    const value = token.value ?? "";
    if (flag.choices && !flag.choices.includes(value)) {
      throw refuse(`--${key} is one of ${flag.choices.join(", ")}, not "${oneLine(value)}".`);
    }
    given.set(key, flag.multiple ? [...given.get(key) ?? [], value] : [value]);
  }
  const extra = positionals[command.maxOperands];
  if (extra !== undefined) throw refuse(`${name} did not expect "${oneLine(extra)}".`);
  return {
    positionals,
    paths,
    has: (flag) => given.has(flag),
    value: (flag) => given.get(flag)?.[0],
    values: (flag) => given.get(flag) ?? [],
  };
}
