import { equivalent, writing } from "../equivalent.ts";
import { type Call, texts, UNKNOWN, type Word } from "../model.ts";
import { changeDir } from "../paths.ts";
import { matches, type Use } from "./paths.ts";
import type { Language } from "./tokens.ts";
import type { Value } from "./value.ts";

export type Action =
  | "remove"
  | "removeTree"
  | "write"
  | "append"
  | "open"
  | "truncate"
  | "move"
  | "copy"
  | "run"
  | "sql"
  | "chdir";

/** What the function with this dotted name does. A name that any object might have needs its module. */
export function actionOf(name: string, language: Language, onPath: boolean): Action | undefined {
  if (/\.(?:execute|executescript|executemany|exec_driver_sql|query|\$executeRawUnsafe)$/.test(name)) return "sql";
  if (/\b(?:rmtree|remove_tree|rm_rf?|remove_dir|remove_entry(?:_secure)?|rimraf(?:Sync|\.sync)?)$/.test(name)) {
    return "removeTree";
  }
  if (/\bchdir$/.test(name)) return "chdir";
  if (name.startsWith(".")) {
    if (/^\.write_(?:text|bytes)$/.test(name)) return "write";
    if (name === ".unlink" && language === "python") return "remove";
    if (onPath && /^\.(?:rename|replace)$/.test(name)) return "move";
    if (onPath && name === ".open") return "open";
    if (!/Sync$/.test(name)) return name === ".exec" ? "sql" : undefined;
  }
  switch (language) {
    case "python":
      if (/^os\.(?:remove|unlink)$/.test(name)) return "remove";
      if (/^(?:(?:io|codecs|gzip)\.)?open$/.test(name)) return "open";
      if (/^(?:os\.(?:renames?|replace)|shutil\.move)$/.test(name)) return "move";
      if (/^shutil\.copy(?:2|file|tree)?$/.test(name)) return "copy";
      if (name === "os.truncate") return "truncate";
      return /^os\.(?:system|popen)$|^subprocess\.(?:run|call|check_\w+|Popen|get\w*output)$/.test(name)
        ? "run"
        : undefined;
    case "javascript":
      return javaScriptAction(name);
    default:
      if (/^(?:unlink|File\.(?:delete|unlink)|FileUtils\.(?:rm|rm_f|remove))$/.test(name)) return "remove";
      if (/^(?:file_put_contents|(?:File|IO)\.(?:bin)?write)$/.test(name)) return "write";
      if (/^(?:f?open|File\.(?:open|new))$/.test(name)) return "open";
      if (/^(?:rename|move|File\.rename|FileUtils\.(?:mv|move))$/.test(name)) return "move";
      if (/^(?:copy|FileUtils\.(?:cp|cp_r|copy))$/.test(name)) return "copy";
      return /^(?:system|exec|shell_exec|passthru|popen|IO\.popen|Open3\.\w+)$/.test(name) ? "run" : undefined;
  }
}

function javaScriptAction(name: string): Action | undefined {
  const isOurs = /Sync$|^(?:fs|fs-extra|Deno|Bun|child_process)\.|^\w+$/.test(name);
  const method = name.slice(name.lastIndexOf(".") + 1).replace(/Sync$/, "");
  if (!isOurs) return method === "exec" && name !== "RegExp.exec" ? "sql" : undefined;
  if (/^(?:rm|rmdir|emptyDir)$/.test(method) || (method === "remove" && name !== method)) return "removeTree";
  if (method === "unlink") return "remove";
  if (/^(?:write(?:Text)?File|createWriteStream|outputFile)$/.test(method) || name === "Bun.write") return "write";
  if (method === "appendFile") return "append";
  if (method === "open" || method === "truncate") return method;
  if (method === "rename") return "move";
  if (method === "cp" || method === "copyFile") return "copy";
  return /^(?:exec|execFile|spawn)$/.test(method) || name === "Deno.Command" ? "run" : undefined;
}

/** The calls that an action amounts to. A shell line is a call of `sh -c`. */
export function callsOf(action: Exclude<Action, "chdir">, use: Use, language: Language): Call[] {
  const { here, owner } = use;
  const all = use.args.flatMap((arg) => arg.items?.[0]?.key ? arg.items : [arg]);
  const option = (name: string): Value | undefined => all.find(({ key }) => key === name);
  const given = all.filter(({ key }) => !key || /^(?:path|file|src|dst)$/.test(key));
  const args = owner && language !== "javascript" && action !== "sql" ? [owner, ...given] : given;
  const [first = [], second = []] = args.map(({ words }) =>
    words.flatMap((word) => word.glob ? matches([word], here) : [word])
  );
  switch (action) {
    case "remove":
    case "removeTree": {
      const paths = language === "perl" ? args.flatMap(({ words }) => words) : first;
      if (/\brmdir/.test(use.name) && !option("recursive")) return [equivalent(here, "rmdir", "--", ...paths)];
      return paths.length > 0 ? [equivalent(here, "rm", action === "remove" ? "-f" : "-r", "--", ...paths)] : [];
    }
    case "write":
    case "append":
      if (action === "write" && second[0]?.text === "") return callsOf("truncate", use, language);
      return [
        writing(
          here,
          first,
          action === "append" || /\bFILE_APPEND\b|\b(?:flags?|mode): *["']a|append: *true/.test(here.source),
        ),
      ];
    case "open": {
      const mode = (option("mode")?.words ?? second)[0]?.text ?? "";
      if (use.closed && mode.startsWith("w")) return callsOf("truncate", use, language);
      if (language !== "perl") {
        return /^[rbt]*[wax+][bt+]*$/.test(mode) ? [writing(here, first, !mode.includes("w"))] : [];
      }
      const target = args[2]?.words ?? [{ text: mode.replace(/^>+\s*/, "") }];
      return mode.startsWith(">") ? [writing(here, target, mode.startsWith(">>"))] : [];
    }
    case "truncate":
      return [equivalent(here, "truncate", "-s", "0", "--", ...first)];
    case "move":
    case "copy":
      return second.map((to) =>
        equivalent(here, action === "move" ? "mv" : "cp", ...action === "move" ? [] : ["-r"], "--", ...first, to)
      );
    case "sql":
      return first.filter(({ text }) => text !== UNKNOWN).map(({ text }) => ({
        ...equivalent(here, "sql"),
        stdin: { text },
      }));
    case "run": {
      const dir = option("cwd") ?? option("chdir");
      const from: Call = { ...here, cwd: dir ? changeDir(here.cwd, dir.words[0]?.text ?? UNKNOWN) : here.cwd };
      const more = option("args") ?? args[1];
      const listed = args[0]?.items
        ? [args[0]]
        : more?.items
        ? [args[0]!, more]
        : /perl|ruby/.test(language) && more
        ? args
        : [];
      const [program, ...rest]: Word[] = listed.flatMap(({ words }) => words);
      return program
        ? [equivalent(from, program.text, ...rest)]
        : texts(first).map((line) => equivalent(from, "sh", "-c", line));
    }
  }
}
