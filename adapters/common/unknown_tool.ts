// A tool that we know nothing of, such as an MCP server's. Its name and its fields are all that tell what it does.
import { resolve } from "node:path";
import { isRecord } from "../../lib/base/is_record.ts";
import type { Tool } from "../../lib/model/event.ts";
import { quoteWord } from "../../lib/shell/quote.ts";

type Fields = Record<string, unknown>;

const CHANGING_VERB =
  /(?:^|_)(?:create|update|delete|remove|write|edit|replace|insert|add|send|post|push|merge|deploy|publish|apply|move|rename|upload|close_issue|commit)(?:_|$)/;
const READING_VERB = /^(?:get|list|read|search|find|fetch|view|show|browser)_/;
const ONLY_READS =
  /^(?:browser_)?(?:get|list|read|search|find|fetch|view|show|describe|inspect|lookup|resolve_library|wait|watch|navigate|click|snapshot)(?:_|$)|_(?:search|docs|status|info)$/;
/** A tool with such a word in its name may write, whatever its first word is. */
const ALSO_WRITES =
  /(?:^|_)(?:and|or|replace|edit|write|save|download|export|fix|create|update|delete|remove|generate|format|set|sync)(?:_|$)/;
const OUTPUT_FIELD = /^(?:out|save|dest|download)/i;
const PATH_FIELD = /^(?:\w*_)?(?:paths?|file(?:name)?|dir(?:ectory)?|cwd|source|destination)$|(?:Path|Dir)$/;

const FILE_TOOL =
  /(?:^|_)(write|create|save|edit|append|patch|replace|delete|remove|move|rename|copy)(?:$|_(?:\w+_)?(?:files?|block|lines|content|director(?:y|ies)|folder)(?:_|$))/;
/** With one of these fields, a path is on a server. */
const ELSEWHERE = /^(?:repo(?:sitory)?|owner|bucket|url|vault|branch|host(?:name)?|container|(?:project|drive)_?id)$/i;
const RUNS = /exec|run|shell|bash|terminal|command|process|eval|python/;
const QUERIES = /sql|query|exec|migrat|statement|transaction/;
const ONLY_TALKS = /search|docs?\b|docs?_|explain|lint|valid|format|suggest|generate|logs?(?:_|$)/;
const INTERPRETERS: [language: RegExp, start: string][] = [
  [/^py/, "python3 -c"],
  [/^(?:js|ts|node|javascript|typescript)/, "node -e"],
  [/^ruby/, "ruby -e"],
  [/^perl/, "perl -e"],
  [/^php/, "php -r"],
  [/^(?:pwsh|powershell)/, "pwsh -Command"],
  [/sql/, "sql -c"],
];

/** `name` is the tool's own, and `fullName` has its server's too. */
export function unknownTool(name: string, input: unknown, cwd: string, fullName: string = name): Tool {
  const words = name.replace(/([a-z])([A-Z])|-/g, "$1_$2").toLowerCase();
  const fields = isRecord(input) ? input : {};
  const paths = Object.entries(fields)
    .flatMap(([field, value]) => PATH_FIELD.test(field) ? [value].flat() : [])
    .filter((value) => typeof value === "string").filter((path) => path.length < 1024 && !/[\0\n]|:\/\//.test(path))
    .slice(0, 20).map((path) => resolve(cwd, path));
  const mayWrite = ALSO_WRITES.test(words) || (!READING_VERB.test(words) && CHANGING_VERB.test(words)) ||
    Object.keys(fields).some((field) => OUTPUT_FIELD.test(field));
  const mayRun = !READING_VERB.test(words) && !ONLY_TALKS.test(words) &&
    (RUNS.test(words) || QUERIES.test(words) || "sql" in fields);
  if (ONLY_READS.test(words) && !mayWrite && !mayRun) return { kind: "inert", reads: paths };
  const tool = { kind: "other", acts: CHANGING_VERB.test(words) && !READING_VERB.test(words), paths } as const;
  if (READING_VERB.test(words) || ONLY_TALKS.test(words)) return tool;

  const command = queryIn(words, fields) ?? commandIn(words, fields, /ssh|remote/i.test(fullName));
  if (command) return { ...tool, command };
  const verb = Object.keys(fields).some((field) => ELSEWHERE.test(field)) ? undefined : FILE_TOOL.exec(words)?.[1];
  if (!verb || paths.length === 0) return tool;
  const [from, to] = [fields.source, fields.destination].map((path) => typeof path === "string" && resolve(cwd, path));
  const program = ({ move: "mv", rename: "mv", copy: "cp -r" } as Record<string, string>)[verb];
  if (program) return from && to ? { ...tool, command: `${program} -- ${quoteWord(from)} ${quoteWord(to)}` } : tool;
  const isWhole = !/_(?:lines|block|content)/.test(words) && fields.mode !== "append";
  const part = !isWhole ? {} : /delete|remove/.test(verb) ? { deletes: paths } : /write|create|save/.test(verb) &&
    { replaces: paths };
  return { ...tool, edit: { paths, input, ...part } };
}

/** The strings in these fields, and in the same fields of a batch. */
function textsIn(fields: Fields, names: string): string[] {
  return names.split(" ").flatMap((name) => [fields[name]].flat())
    .flatMap((value) => typeof value === "string" ? value : isRecord(value) ? textsIn(value, names) : []);
}

function queryIn(words: string, fields: Fields): string | undefined {
  const sql = textsIn(fields, QUERIES.test(words) ? "sql statement statements query queries" : "sql");
  if (sql.length === 0 || textsIn(fields, "command commands code").length > 0) return undefined;
  return ["sql", ...sql.flatMap((text) => ["-c", text]), ...textsIn(fields, "database db")].map(quoteWord).join(" ");
}

function commandIn(words: string, fields: Fields, isRemote: boolean): string | undefined {
  if (!RUNS.test(words)) return undefined;
  const language = textsIn(fields, "language lang")[0]?.toLowerCase() ?? /python|shell|bash/.exec(words)?.[0] ?? "";
  const start = /^(?:shell|(?:ba|z)?sh)/.test(language) ? "" : INTERPRETERS.find(([name]) => name.test(language))?.[1];
  const code = start === undefined ? [] : textsIn(fields, "code script");
  const argv = Array.isArray(fields.command) ? textsIn(fields, "command args") : textsIn(fields, "args");
  const lines = [
    ...Array.isArray(fields.command) ? [] : textsIn(fields, "command commands cmd"),
    ...code.map((text) => start ? `${start} ${quoteWord(text)}` : text),
  ];
  const line = [lines.join("\n"), ...argv.map(quoteWord)].join(" ").trim();
  if (line === "") return undefined;
  const [dir] = textsIn(fields, "cwd workdir working_directory directory");
  const placed = dir ? `cd ${quoteWord(dir)}\n${line}` : line;
  if (isRemote || textsIn(fields, "host hostname").length > 0) return `ssh host ${quoteWord(placed)}`;
  const inContainer = textsIn(fields, "container container_id pod sandbox_id").length > 0;
  return inContainer ? `docker exec container sh -c ${quoteWord(placed)}` : placed;
}
