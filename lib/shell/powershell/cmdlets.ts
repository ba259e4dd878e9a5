import { posix } from "node:path";
import { combined, equivalent, foundBy, windowsPath, writing } from "../equivalent.ts";
import { type Call, isKnown, type ShellEnv, UNKNOWN, type Word } from "../model.ts";
import { absolutePath } from "../paths.ts";
import { type Argument, bind, type Parameters } from "./parameters.ts";

export interface Invocation {
  call: Call;
  args: readonly Argument[];
  /** What the pipeline feeds it. */
  input: Word[] | undefined;
  shellEnv: ShellEnv;
}

/** The files among provider paths. A registry key is given a drive, which puts it outside every project. */
export function filePaths(words: readonly Word[], shellEnv: ShellEnv, wildcards = true): Word[] {
  return words.filter(({ text }) => text !== "" && !/^(?:env|alias|variable|function):/i.test(text)).map((word) => {
    const path = windowsPath(word, wildcards);
    const text = path.text.replace(/^~(?=\/|$)/, () => shellEnv.home)
      .replace(/^temp:/i, () => `${shellEnv.variable("TMPDIR") ?? "/tmp"}/`)
      .replace(/^(?:registry::|(hk[a-z]{1,2}|cert|wsman):)/i, "R:/$1");
    return { ...path, text };
  });
}

function pathsOf(given: Parameters, { input, shellEnv }: Invocation): Word[] {
  const literal = given.get("literalpath");
  return filePaths(literal ?? given.get("path", "filepath") ?? input ?? [], shellEnv, !literal);
}

/** The POSIX calls that a cmdlet amounts to. Undefined for one that changes no files. */
export function fileCalls(invocation: Invocation): Call[] | undefined {
  const { call, args, shellEnv } = invocation;
  const files = (words: Word[] | undefined): Word[] => filePaths(words ?? [], shellEnv, false);
  const onPaths = (paths: Word[], program: string, ...flags: string[]): Call[] =>
    paths.length > 0 ? [equivalent(call, program, ...flags, "--", ...paths)] : [];
  const writes = (targets: Word[], append = false): Call[] =>
    targets.length > 0 ? [writing(call, targets, append)] : [];
  switch (call.program) {
    case "remove-item": {
      const given = bind(args, "path");
      // `rmdir /s /q a`, written for cmd, names no folders at the root.
      const paths = pathsOf(given, invocation).filter(({ text }) => !/^\/[sqf]$/i.test(text));
      const narrowed = given.get("filter", "include", "exclude") && paths.every(({ text }) => isKnown(text));
      return onPaths(narrowed && paths.length > 0 ? [listed(call, paths, given)] : paths, "rm", "-r");
    }
    case "clear-content":
      return onPaths(pathsOf(bind(args, "path"), invocation), "truncate", "-s", "0");
    case "set-content":
    case "add-content":
    case "out-file":
    case "tee-object":
    case "export-csv":
    case "export-clixml":
    case "start-transcript":
    case "set-itemproperty":
    case "new-itemproperty":
    case "remove-itemproperty": {
      const given = bind(args, /^(?:out|tee)/.test(call.program) ? "filepath encoding" : "path value");
      const append = call.program === "add-content" || given.isOn("append") || given.isOn("noclobber");
      return writes(pathsOf(given, { ...invocation, input: undefined }), append);
    }
    case "invoke-webrequest":
    case "invoke-restmethod": {
      const targets = bind(args, "uri").get("outfile");
      return targets && [{ ...call, redirects: writing(call, files(targets)).redirects }];
    }
    case "new-item": {
      const given = bind(args, "path");
      const [folders, name] = [given.get("path"), given.get("name")];
      const paths = files(folders && name ? combined(folders, name, "/") : folders ?? name);
      if (/^d/i.test(given.get("itemtype")?.[0]?.text ?? "")) return onPaths(paths, "mkdir", "-p");
      return writes(paths, !given.isOn("force"));
    }
    case "copy-item":
    case "move-item": {
      const given = bind(args, invocation.input ? "destination" : "path destination");
      const [from, to] = [pathsOf(given, invocation), files(given.get("destination") ?? [{ text: "." }])];
      const paths = from.length > 0 && to.length > 0 ? [...from, to[0]!] : [];
      return call.program === "copy-item" ? onPaths(paths, "cp", "-r") : onPaths(paths, "mv");
    }
    case "rename-item": {
      const given = bind(args, invocation.input ? "newname" : "path newname");
      const [name = { text: UNKNOWN }] = files(given.get("newname"));
      return pathsOf(given, invocation).flatMap((path) => {
        const text = posix.join(posix.dirname(path.text), posix.basename(name.text));
        return onPaths([path, isKnown(path.text) ? { text } : path], "mv");
      });
    }
    case "expand-archive":
    case "compress-archive": {
      const given = bind(args, "path destinationpath");
      const [to = { text: "." }] = files(given.get("destinationpath"));
      if (call.program === "compress-archive") return writes([to], !given.isOn("force"));
      return [equivalent(call, "unzip", given.isOn("force") ? "-o" : "-n", ...pathsOf(given, invocation), "-d", to)];
    }
    default:
      return undefined;
  }
}

function listed(call: Call, paths: Word[], given: Parameters): Word {
  const anyOf = (names: Word[] | undefined, ...prefix: string[]): (string | Word)[] => {
    const tests = (names ?? []).flatMap(({ text }) => ["-o", "-name", text]).slice(1);
    return !names?.length ? [] : [...prefix, ...names.length > 1 ? ["(", ...tests, ")"] : tests];
  };
  const last = paths.length === 1 && paths[0]!.glob ? paths[0]!.text : undefined;
  const roots = last ? [{ text: posix.dirname(last), glob: /[*?]/.test(posix.dirname(last)) }] : paths;
  const deep = given.isOn("recurse") || given.get("depth");
  return foundBy(
    call,
    ...roots,
    ...["-mindepth", "1", ...deep ? [] : ["-maxdepth", "1"]],
    ...given.isOn("file") ? ["-type", "f"] : given.isOn("directory") ? ["-type", "d"] : [],
    ...anyOf(last && posix.basename(last) !== "*" ? [{ text: posix.basename(last) }] : undefined),
    ...anyOf(given.get("filter")),
    ...anyOf(given.get("include")),
    // Here -Include is matched against the folder's own name, and so most likely selects nothing.
    ...given.get("include") && !deep && !last ? [UNKNOWN] : [],
    ...anyOf(given.get("exclude"), "!"),
  );
}

/** What a cmdlet puts in the pipeline, where that follows from its arguments. */
export function cmdletOutput(invocation: Invocation): Word[] | undefined {
  const { call, args, input, shellEnv } = invocation;
  switch (call.program) {
    case "get-childitem": {
      const given = bind(args, "path filter", "name");
      const paths = pathsOf(given, invocation);
      if (paths.length === 0 && given.get("path")) return [];
      return [listed(call, paths.length > 0 ? paths : [{ text: "." }], given)];
    }
    case "get-item":
    case "new-item":
    case "resolve-path":
    case "convert-path": {
      const given = bind(args, "path");
      const paths = pathsOf(given, invocation);
      return combined(paths, given.get("name")?.map(({ text }) => ({ text: `/${text}` })) ?? [{ text: "" }])
        .map((word) => ({
          ...word,
          text: /^\w:/.test(word.text) ? word.text : absolutePath(word.text, call.cwd) ?? word.text,
        }));
    }
    case "join-path": {
      const given = bind(args, "path childpath");
      return (given.get("childpath") ?? []).reduce(
        (paths, child) => combined(paths, [child], "/"),
        given.get("path") ?? [],
      );
    }
    case "split-path": {
      const given = bind(args, "path");
      const part = given.isOn("leaf") ? posix.basename : posix.dirname;
      return pathsOf(given, invocation).map(({ text }) => ({ text: isKnown(text) ? part(text) : UNKNOWN }));
    }
    case "get-location":
      return [{ text: call.cwd ?? UNKNOWN }];
    case "new-temporaryfile":
      return filePaths([{ text: "temp:tmp.XXXXXX" }], shellEnv);
    case "get-date":
    case "get-random":
    case "new-guid":
      return [{ text: "1", guess: true }];
    case "write-output":
      return args.flatMap(({ words }) => words);
    case "select-object":
    case "sort-object":
    case "out-string":
      return input;
    default:
      return undefined;
  }
}

/** Narrows a listing by a `Where-Object` test on names. Any other test is one that we cannot know. */
export function filtered(input: readonly Word[], source: string): Word[] {
  const clauses = source.replace(/^[\w?-]+\s*\{?|\}$/g, "");
  const either = /\s-or\s/i.test(clauses);
  const tests = clauses.split(either ? /\s-or\s/i : /\s-and\s/i, 16).map((clause): string[] => {
    const [, property, operator = "", list] =
      /^(?:\$_\.)?(name|extension)\s+-(eq|like|in|ne|notlike|notin)\s+@?\(?([\w\s*?.,'"-]+)\)?$/i.exec(clause.trim()) ??
        [];
    if (!list || /\s-/.test(list)) return /^\$_\.psiscontainer$/i.test(clause.trim()) ? ["-type", "d"] : [UNKNOWN];
    const prefix = property!.toLowerCase() === "name" ? "" : "*";
    const names = list.split(",", 64).flatMap((name) => ["-o", "-name", prefix + name.trim().replace(/["']/g, "")]);
    return [.../^n/i.test(operator) ? ["!"] : [], ...names.length > 3 ? ["(", ...names.slice(1), ")"] : names.slice(1)];
  });
  const more = either ? ["(", ...tests.flatMap((test) => ["-o", ...test]).slice(1), ")"] : tests.flat();
  return input.map((word) => word.from?.program === "find" ? foundBy(word.from, ...word.from.args, ...more) : word);
}

/** What a static .NET method does to files, or returns. `name` is as in `io.file.delete`. */
export function staticMethod(
  name: string,
  args: Word[][],
  call: Call,
  shellEnv: ShellEnv,
): { call?: Call; value?: Word[] } {
  const [first = [], second = []] = args.map((words) => filePaths(words, shellEnv, false));
  if (/^io\.(?:file|directory)\.delete$/.test(name)) return { call: equivalent(call, "rm", "-r", "--", ...first) };
  if (/^io\.file\.(?:write|append|create|openwrite)/.test(name)) {
    return { call: writing(call, first, name.includes("append")) };
  }
  if (/^io\.(?:file|directory)\.(?:move|copy)$/.test(name)) {
    return { call: equivalent(call, name.endsWith("move") ? "mv" : "cp", "--", ...first, ...second) };
  }
  if (name === "io.path.combine") return { value: args.slice(1).reduce((a, b) => combined(a, b, "/"), first) };
  if (name === "io.path.getfullpath") return { value: first };
  if (name === "io.path.gettemppath") return { value: filePaths([{ text: "temp:" }], shellEnv) };
  if (name === "io.path.gettempfilename") return { value: filePaths([{ text: "temp:tmp.XXXXXX" }], shellEnv) };
  if (name === "guid.newguid" || name === "io.path.getrandomfilename") return { value: [{ text: "1", guess: true }] };
  if (name !== "environment.getfolderpath") return {};
  const folder = first[0]?.text ?? UNKNOWN;
  return { value: [{ text: /^userprofile$/i.test(folder) ? shellEnv.home : `${shellEnv.home}/${folder}` }] };
}
