import { type Call, texts, type Word } from "./model.ts";

/** What `powershell` or `pwsh` is asked to run: a text, or a file with its arguments. */
export function powerShellInput({ args, stdin, program }: Call): { text?: string; file?: Word[] } {
  for (let index = 0; index < args.length; index++) {
    const flag = /^(?:--?|\/)([a-z]+)$/i.exec(args[index]!.text)?.[1]?.toLowerCase();
    const rest = args.slice(flag ? index + 1 : index);
    if (rest[0]?.text === "-") break;
    if (flag ? "file".startsWith(flag) : program === "pwsh" || /\.ps1$/i.test(rest[0]!.text)) return { file: rest };
    if (!flag || "command".startsWith(flag)) return { text: texts(rest).join(" ") };
    if (flag === "ec" || "encodedcommand".startsWith(flag)) {
      return { text: Buffer.from(rest[0]?.text ?? "", "base64").toString("utf16le") };
    }
    if (/^(?:ex|ep|w|o|inp|if|v|conf|settings)/.test(flag)) index++;
    if (index > 64) return {};
  }
  return { text: stdin?.text };
}

/** The line that `cmd /c` runs. Git Bash needs the switch written as `//c`. */
export function cmdLine({ args }: Call): string | undefined {
  const at = args.findIndex(({ text }) => /^\/{1,2}[ck]$/i.test(text));
  if (at < 0) return undefined;
  // cmd drops the quotes around the first argument, which makes it a line of its own.
  return texts(args.slice(at + 1))
    .map((text, index) => index > 0 && /\s/.test(text) ? `"${text}"` : text.replace(/^\/(?=\/\w$)/, "")).join(" ");
}
