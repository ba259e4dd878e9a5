import { equivalent, windowsPath } from "../equivalent.ts";
import { type Call, LEAVES_EARLY, MAY_NOT_RUN, programName, texts, UNKNOWN, type Word } from "../model.ts";
import { outputOf } from "../output.ts";
import { changeDir } from "../paths.ts";
import { cmdletOutput, fileCalls, filePaths, filtered } from "./cmdlets.ts";
import { bounded, evaluate, type Run } from "./evaluate.ts";
import { type Argument, bind, cmdletName } from "./parameters.ts";
import { parsePowerShell } from "./parser.ts";
import { callHere, eitherWay, type Scope, variable } from "./scope.ts";
import type { Element, Expression } from "./syntax.ts";

export function isCmdlet(name: string): boolean {
  return /^(?:get|set|new|add|out|remove|clear|copy|move|rename|select|sort|where|foreach|tee|write|format|measure|test|invoke|start|stop|export|import|convert|convertto|convertfrom|join|split|resolve|push|pop|expand|compress|initialize|group)-[a-z]+$/
    .test(name);
}

function argumentsOf(nodes: readonly Expression[], scope: Scope, run: Run, isNative: boolean): Argument[] {
  return nodes.flatMap((node): Argument[] => {
    if (node.type === "block") return [{ words: [{ text: UNKNOWN }], block: node.body }];
    if (node.type === "variable" && node.name.startsWith("@")) {
      const name = node.name.slice(1);
      return scope.session.tables.get(name) ?? variable(name, scope).map((word) => ({ words: [word] }));
    }
    const words = evaluate(node, scope, run);
    const isBare = node.type === "text" && node.bare;
    const name = isBare ? /^-([a-z]+:?)$/i.exec(words[0]?.text ?? "")?.[1]?.toLowerCase() : undefined;
    if (!isNative) return [{ words, name }];
    // A backslash in a quoted argument may belong to a pattern or a message.
    const isPath = (text: string): boolean => isBare || /^(?:[a-z]:|\.{1,2}|~|\/[^\\]*)\\/i.test(text);
    return [{ name, words: words.map((word) => isPath(word.text) ? nativePath(word, scope) : word) }];
  });
}

function nativePath(word: Word, { reader: { shellEnv } }: Scope): Word {
  const path = windowsPath(word);
  return { ...path, text: path.text.replace(/^~(?=\/|$)/, () => shellEnv.home) };
}

/** Reports one command of a pipeline, and returns what it puts out. */
export function runCommand(element: Element, input: Word[] | undefined, scope: Scope, run: Run): Word[] {
  const { session, reader, depth } = scope;
  const [head, ...rest] = element.words;
  if (!head) return [];
  const inside: Scope = { ...scope, depth: depth + 1 };
  const written = head.type === "block" ? "" : evaluate(head, scope, run)[0]?.text ?? "";
  const name = cmdletName(written);
  const key = head.type === "variable" ? `$${head.name}` : name;
  const defined = head.type === "block" ? head.body : session.functions.get(key);
  const isNative = !defined && !isCmdlet(name);
  const args = argumentsOf(rest, scope, run, isNative && programName(name) !== "cmd");
  if (defined) {
    // One pass through a function that calls itself shows all that it can run.
    session.functions.delete(key);
    const output = run(defined, { ...inside, args });
    if (head.type !== "block") session.functions.set(key, defined);
    return output;
  }

  const piped = input?.[0]?.from ? { from: input[0].from } : input && { text: texts(input).join("\n") };
  const call: Call = {
    ...equivalent(callHere(scope), isNative ? written.replaceAll("\\", "/") : name),
    args: args.flatMap(({ words }) => words),
    stdin: piped,
    masked: scope.masked ?? (session.mayHaveLeft ? LEAVES_EARLY : undefined),
  };
  if (isNative) {
    if (/^(?:exit|return)$/.test(name) && !/^[1-9]/.test(call.args[0]?.text ?? "")) session.mayHaveLeft = true;
    if (/^(?:throw|break|continue)$/.test(name)) return [];
    const from = reader.add(call, depth);
    const text = outputOf(from, reader.shellEnv);
    return name === "return" ? call.args : [text === undefined ? { text: UNKNOWN, from } : { text }];
  }
  if (bind(args, "path").isOn("whatif")) return [];
  const invocation = { call, args, input, shellEnv: reader.shellEnv };
  for (const made of fileCalls(invocation) ?? [call]) reader.add(made, depth);
  return cmdletOutput(invocation) ?? steer(call, args, input, inside, run) ?? [{ text: UNKNOWN, from: call }];
}

/** The cmdlets that move the session, or run more code. */
function steer(call: Call, args: Argument[], input: Word[] | undefined, scope: Scope, run: Run): Word[] | undefined {
  const { session, reader, depth } = scope;
  const blocks = args.flatMap(({ block }) => block ? [block] : []);
  switch (call.program) {
    case "set-location":
    case "push-location": {
      const given = bind(args, "path").get("path", "literalpath") ?? input;
      const [target] = filePaths(given ?? [{ text: call.program === "set-location" ? "~" : "." }], reader.shellEnv);
      if (call.program === "push-location") session.previousDirs.push(session.cwd);
      session.cwd = target && target.text !== "-" ? changeDir(session.cwd, target.text) : undefined;
      return [];
    }
    case "pop-location":
      if (session.previousDirs.length > 0) session.cwd = session.previousDirs.pop();
      return [];
    case "where-object":
      return input?.[0]?.from?.program === "get-process" ? undefined : filtered(input ?? [], call.source);
    case "foreach-object": {
      if (blocks.length === 0) return input;
      return bounded((input ?? [{ text: UNKNOWN }]).flatMap((item) => {
        session.variables.set("_", [item]).set("psitem", [item]);
        return blocks.flatMap((body) => run(body, { ...scope, masked: scope.masked ?? MAY_NOT_RUN }));
      }));
    }
    case "invoke-expression": {
      const text = texts(bind(args, "command").get("command") ?? input ?? []).join("\n");
      reader.spend(text);
      return run(parsePowerShell(text).body, {
        ...scope,
        masked: scope.masked ?? "`Invoke-Expression` hides its status",
      });
    }
    case "start-process": {
      const given = bind(args, "filepath argumentlist");
      const [dir] = filePaths(given.get("workingdirectory") ?? [], reader.shellEnv);
      const line = texts(given.get("argumentlist") ?? []).join(" ");
      const words = (line.match(/(?:"[^"]*"|[^\s"])+/g) ?? []).map((word) => word.replaceAll('"', ""));
      const cwd = dir ? changeDir(call.cwd, dir.text) : call.cwd;
      const masked = "`Start-Process` does not pass its status on";
      reader.add(equivalent({ ...call, cwd, masked }, given.get("filepath")?.[0]?.text ?? UNKNOWN, ...words), depth);
      return [];
    }
    default: {
      if (!/^(?:invoke-command|measure-command|start-(?:thread)?job)$/.test(call.program)) return undefined;
      const isRemote = bind(args, "scriptblock").get("computername", "session", "hostname");
      const start = isRemote ? { ...scope.start, place: "remote" as const } : scope.start;
      const masked = scope.masked ?? "its status is lost in a script block";
      return eitherWay(scope, () => blocks.flatMap((body) => run(body, { ...scope, start, masked })));
    }
  }
}
