import { basename, dirname } from "node:path";
import { type Call, isKnown, type ShellEnv, texts, UNKNOWN } from "./model.ts";
import { readOptions } from "./options.ts";
import { absolutePath } from "./paths.ts";

/** What a call prints, for the few programs where that follows from their arguments. */
export function outputOf(call: Call, shellEnv: ShellEnv): string | undefined {
  const { program, args, cwd, stdin } = call;
  const operands = (): string[] => texts(readOptions(args).operands);
  // What a glob or another call supplies is not in the arguments.
  if (args.some((word) => word.glob || word.from)) return undefined;
  switch (program) {
    case "echo": {
      const flags = args.findIndex((word) => !/^-[neE]+$/.test(word.text));
      const text = flags < 0 ? "" : texts(args.slice(flags)).join(" ");
      return args[0]?.text === "-e" ? unescaped(text) : text;
    }
    case "printf":
      return formatted(texts(args));
    case "cat":
      return operands().every((name) => name === "-") ? stdin?.text : undefined;
    case "pwd":
      return cwd;
    case "dirname":
    case "basename": {
      const [path] = operands();
      return path && isKnown(path) ? (program === "dirname" ? dirname : basename)(path) : undefined;
    }
    case "realpath":
    case "readlink":
      return operands()[0] && absolutePath(operands()[0]!, cwd);
    case "mktemp":
      return temporaryPath(call, shellEnv);
    case "date":
      return "date";
    case "whoami":
      return basename(shellEnv.home);
    case "git":
      return texts(args).join(" ") === "rev-parse --show-toplevel" && cwd ? shellEnv.gitTopLevel(cwd) : undefined;
    default:
      return undefined;
  }
}

function temporaryPath({ args, cwd }: Call, shellEnv: ShellEnv): string | undefined {
  const options = readOptions(args, "-p --suffix");
  const template = options.operands[0]?.text;
  const inTemp = template === undefined || options.has("-t", "--tmpdir");
  const dir = options.value("-p", "--tmpdir")?.text ?? (inTemp ? shellEnv.variable("TMPDIR") ?? "/tmp" : ".");
  return absolutePath(template ?? "tmp.XXXXXXXXXX", absolutePath(dir, cwd));
}

function formatted([format = "", ...values]: string[]): string {
  const SLOT = /%[-\d.]*[a-z]/g;
  let output = "";
  let used = 0;
  do output += unescaped(format).replace(SLOT, () => values[used++] ?? ""); while (
    used > 0 && used < values.length && output.length < 65536
  );
  return used > 0 && used < values.length ? UNKNOWN : output;
}

function unescaped(text: string): string {
  return text.replace(/\\[n0]/g, "\n").replaceAll("\\t", "\t");
}
