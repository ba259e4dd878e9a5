import { type Call, texts, type Word } from "../model.ts";
import { readOptions } from "../options.ts";
import type { Language } from "./tokens.ts";

export interface Snippet {
  language: Language;
  code: string;
  args: Word[];
}

/** The code that a call hands to an interpreter, in an argument or on its input. */
export function snippetOf(call: Call): Snippet | undefined {
  const name = /^(python|pypy|py|node|nodejs|tsx|ts-node|bun|deno|ruby|perl|php|[gmn]?awk)[\d.]*$/.exec(call.program)
    ?.[1];
  switch (name) {
    case undefined:
      return undefined;
    case "python":
    case "pypy":
    case "py":
      return given(call, "python", "-c", "-W -X -m");
    case "ruby":
      return given(call, "ruby", "-e", "-r -I -C");
    case "perl":
      return given(call, "perl", "-e -E", "-M -I -m");
    case "php":
      return given(call, "php", "-r", "-d -c");
    case "deno": {
      const [verb, ...args] = call.args;
      if (verb?.text === "run") return given({ ...call, args }, "javascript", "", "");
      const [code, ...rest] = readOptions(args).operands;
      return verb?.text === "eval" && code ? { language: "javascript", code: code.text, args: rest } : undefined;
    }
    default: {
      if (!name.endsWith("awk")) {
        const args = call.args.map((word) => word.text === "-pe" ? { text: "-e" } : word);
        return given({ ...call, args }, "javascript", "-e --eval -p --print", "-r --require --import --input-type");
      }
      const [code] = readOptions(call.args, "-F -v -f", true).operands;
      return code?.text.includes("system") ? { language: "awk", code: code.text, args: [] } : undefined;
    }
  }
}

function given({ args, stdin }: Call, language: Language, codeFlags: string, valued: string): Snippet | undefined {
  const options = readOptions(args, `${codeFlags} ${valued}`, true);
  const { operands } = options;
  const code = texts(options.values(...codeFlags.split(" ")));
  if (code.length > 0) return { language, code: code.join("\n"), args: operands };
  const readsInput = (operands[0]?.text ?? "-") === "-" && !(language === "python" && options.has("-m"));
  return readsInput && stdin?.text ? { language, code: stdin.text, args: operands.slice(1) } : undefined;
}
