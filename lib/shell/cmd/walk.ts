import { equivalent, foundBy, windowsPath } from "../equivalent.ts";
import { type Call, LIMITS, MAY_NOT_RUN, texts, UNKNOWN, UNSET, type Word } from "../model.ts";
import { changeDir } from "../paths.ts";
import { LimitReached, type Reader, type Start } from "../reader.ts";
import { windowsVariable } from "../windows_variables.ts";

/** Reports every call in a `cmd` line to `reader`. */
export function walkCmd(source: string, start: Start, reader: Reader): void {
  const { place, depth } = start;
  let { cwd, env } = start;
  const previousDirs: (string | undefined)[] = [];
  // As in cmd itself, variables are filled in before any command of the line runs.
  const line = source.replace(
    /%(\w[\w()]*)%/g,
    (_, name: string) =>
      /^cd$/i.test(name) ? cwd ?? UNKNOWN : windowsVariable(name, start, reader.shellEnv).slice(0, 4096),
  );
  const pieces = line.match(/(?:"[^"\n]*"?|\^[^]?|>&\d|[^&|\n"^])+|&&|\|\||[&|\n]/g) ?? [];
  if (pieces.length > LIMITS.calls * 2) throw new LimitReached(`it runs more than ${LIMITS.calls} commands`);
  const lastBreak = pieces.findLastIndex((piece) => /^(?:&|\|\|?|\n)$/.test(piece));
  pieces.forEach((piece, index) => {
    if (/^[&|\n]/.test(piece) || /^\s*@?(?:rem\b|::)/i.test(piece)) return;
    const masked = start.masked ??
      (index < lastBreak ? "a later command decides the status" : pieces[index - 1] === "||" ? MAY_NOT_RUN : undefined);
    const here: Call = {
      program: "",
      path: "",
      args: [],
      cwd,
      env,
      redirects: [],
      place,
      source: piece.trim(),
      dialect: "cmd",
      masked,
    };
    const call = callOf(here);
    const [operand] = call.args.filter(({ text }) => !/^\/d$/i.test(text));
    if (/^(?:cd|chdir|pushd)$/.test(call.program) && operand) {
      previousDirs.push(cwd);
      cwd = changeDir(cwd, texts(call.args.slice(call.args.indexOf(operand))).join(" ").replaceAll("\\", "/"));
    } else if (call.program === "popd") cwd = previousDirs.pop();
    else if (call.program === "set" && operand) {
      const [name, ...value] = operand.text.split("=");
      env = { ...env, [name!]: value.join("=") };
    }
    if (call.program || call.redirects.length > 0) reader.add({ ...inPosix(call), redirects: call.redirects }, depth);
  });
}

function callOf(here: Call): Call {
  const tokens = here.source.match(/\d?>&\d|\d?>>?|<|(?:"[^"]*"?|\^[^]?|[^\s"^<>])+/g) ?? [];
  const plain = (token: string): Word => ({ text: token.replace(/\^([^])|"/g, "$1") });
  const redirects: Call["redirects"] = [];
  const words: Word[] = [];
  for (let index = 0; index < tokens.length; index++) {
    const token = tokens[index]!;
    if (token === "<") index++;
    else if (/^\d?>>?$/.test(token)) {
      const target = windowsPath(plain(tokens[++index] ?? "nul"), false);
      if (!/^nul$/i.test(target.text)) redirects.push({ target, append: token.endsWith(">>") });
    } else if (!/^\d?>&|^[()]$/.test(token)) words.push(plain(token.replace(/^[@(]+|(?<!\(.{0,40})\)$/g, "")));
  }
  const prefix =
    /^(?:if (?:\/i )?(?:not )?(?:(?:exist|defined|errorlevel) \S+|\S+ (?:==|equ|neq) \S+|\S+) |else |call |for .*? do )/i
      .exec(words.map(({ text }) => text.replace(/\s/g, "_") || "_").join(" "))?.[0] ?? "";
  const [first, ...args] = words.slice(prefix.split(" ").length - 1)
    .map(({ text }) => ({ text: /^for/i.test(prefix) ? text.replace(/%%?~?[a-z]+/gi, UNKNOWN) : text }));
  const masked = here.masked ?? (/^(?:if|else|for)/i.test(prefix) ? MAY_NOT_RUN : undefined);
  return { ...equivalent(here, first?.text ?? ""), args, redirects, masked };
}

function inPosix(call: Call): Call {
  const isSwitch = ({ text }: Word): boolean =>
    /^(?:\/[a-z?-]{1,2}(?::\S*)?)+$|^\/(?:mir|purge|move?|njh|njs|nfl|ndl)$/i.test(text);
  const switches = texts(call.args.filter(isSwitch)).join("").toLowerCase().split("/");
  // A variable that is not set stays in the line as it is written, and names no file.
  const paths = call.args.filter((word) => !isSwitch(word) && word.text !== UNSET).map((word) => windowsPath(word));
  if (switches.includes("?")) return call;
  switch (call.program) {
    case "rd":
    case "rmdir":
      return switches.includes("s")
        ? equivalent(call, "rm", "-r", "--", ...paths)
        : equivalent(call, "rmdir", ...paths);
    case "del":
    case "erase":
      return equivalent(
        call,
        "rm",
        "-r",
        "--",
        ...paths.map((path) => {
          const slash = path.text.lastIndexOf("/") + 1;
          const name = path.text.slice(slash).replace(/^\*\.\*$/, "*");
          return switches.includes("s") && path.glob
            ? foundBy(call, path.text.slice(0, slash) || ".", "-type", "f", "-name", name)
            : { ...path, text: path.text.slice(0, slash) + name };
        }),
      );
    case "move":
      return equivalent(call, "mv", "--", ...paths);
    case "copy":
    case "xcopy":
      return equivalent(call, "cp", "-r", "--", ...paths, ...paths.length === 1 ? ["."] : []);
    case "robocopy":
      return mirrored(call) ?? call;
    default:
      return call;
  }
}

/** `robocopy` or `xcopy`, from any dialect, as the `rsync` that does the same. */
export function mirrored(call: Call): Call | undefined {
  const [from, to] = call.args.slice(0, 2).map((word) => windowsPath(word, false));
  const has = (pattern: RegExp): boolean => call.args.some(({ text }) => pattern.test(text));
  if (!from || !to || has(/^\/+l$/i)) return undefined;
  const isFile = call.program === "xcopy" && /\*|\w\.\w+$/.test(from.text);
  const flags = has(/^\/+(?:mir|purge)$/i) ? ["-a", "--delete"] : ["-a"];
  return equivalent(call, "rsync", ...flags, isFile ? from : { ...from, text: `${from.text}/` }, to);
}
