// Reads SQL just far enough to tell which statements lose rows. Strings and comments are text.
import { isKnown, shown } from "../../../shell/model.ts";
import { isThrowawayName } from "./throwaway.ts";

const TOKEN =
  /--.*|\/\*[^]*?(?:\*\/|$)|(?<=^|\n)[ \t]*(?:[.\\#][a-z ].*|go[ \t]*(?=\r?\n|$))|(\$\w*\$)[^]*?(?:\1|$)|'[^']*'?|(?:[\p{L}\d_.$@#\ue000\ue001]+|"[^"]*"|`[^`]*`|\[\w+\])+|\S/giu;
const MODIFIER = /^(?:if|not|exists|only|table|from|low_priority|quick|ignore|\*)$/;
const LEADS_ON = /^(?:begin|then|else|loop|analyze)$/;
const MAX_NESTING = 8;

/** What the first statement that loses data would lose. `isOwn` is asked of each table or database that it names. */
export function sqlLoss(
  sql: string,
  isMysql: boolean,
  isOwn: (name: string, isDatabase: boolean) => boolean,
): string | undefined {
  const created = new Set<string>();
  let pending: string | undefined;
  let inTransaction = false;
  for (const words of statementsOf(isMysql ? sql.replace(/\\['\\]/g, "") : sql)) {
    const [verb] = words;
    if (verb === "create") {
      const at = words.findIndex((word) => /^(?:table|database|schema)$/.test(word));
      // With IF NOT EXISTS it may have been there all along.
      if (at > 0 && at < 4 && words[at + 1] !== "if") created.add(nameAt(words, at + 1));
    }
    if (verb === "begin" || verb === "start") inTransaction = true;
    if (verb === "rollback" && inTransaction && words[1] !== "to") [pending, inTransaction] = [undefined, false];
    if (verb === "commit" || verb === "end") inTransaction = false;
    pending ??= partsOf(words).map((part) => {
      const isDatabase = part[1] === "database" || (isMysql && part[1] === "schema");
      return lossOf(part, (name) => !created.has(name) && !isTemporary(name) && !isOwn(name, isDatabase));
    }).find(Boolean);
    if (pending && !inTransaction) break;
  }
  return pending && shown(pending);
}

function statementsOf(sql: string, depth = 0): string[][] {
  const statements: string[][] = [[]];
  for (const [text, quote] of sql.matchAll(TOKEN)) {
    const token = text.trim().toLowerCase();
    const current = statements.at(-1)!;
    if (quote && current[0] === "do" && depth < MAX_NESTING) {
      for (const inner of statementsOf(text.slice(quote.length, -quote.length), depth + 1)) statements.push(inner);
      statements.push([]);
    } else if (token === ";" || token === "go") statements.push([]);
    else if (!/^(?:--|\/\*|\\[a-z]|\.[a-z]|# )/.test(token)) {
      current.push(token.startsWith("'") ? token : token.replace(/["`[\]]/g, ""));
    }
  }
  return statements;
}

/** The statement itself, and those that a `WITH`, a block or an `EXPLAIN ANALYZE` holds. */
function partsOf(words: string[]): string[][] {
  if (!/^(?:with|begin|if|for|explain)$/.test(words[0] ?? "")) return [words];
  const starts = words.flatMap((word, at) => {
    const follows = LEADS_ON.test(words[at - 1] ?? "") ||
      (words[0] !== "explain" && /^[()]$/.test(words[at - 1] ?? ""));
    return follows && /^(?:delete|update|drop|truncate)$/.test(word) ? [at] : [];
  });
  return starts.slice(0, MAX_NESTING).map((at) => words.slice(at));
}

function lossOf(words: string[], matters: (name: string) => boolean): string | undefined {
  const [verb, object = ""] = words;
  const listed = (from: number): string | undefined =>
    [nameAt(words, from), ...words.filter((_, at) => words[at - 1] === ",")].find((name) =>
      name !== "" && matters(name)
    );
  if (verb === "drop" && /^(?:database|schema|keyspace|table|owned)$/.test(object)) {
    const name = listed(object === "owned" ? 3 : 2);
    return name && (object === "owned" ? `all that ${name} owns` : `the ${object} ${name} and all its data`);
  }
  if (verb === "truncate") return listed(1) && `every row of ${listed(1)}`;
  const table = nameAt(words, 1);
  if (!/^(?:delete|update|alter)$/.test(verb ?? "") || table === "" || !matters(table)) return undefined;
  if (verb === "delete" && !isNarrowed(words)) return `every row of ${table}`;
  if (verb === "update" && words.includes("set") && !isNarrowed(words)) {
    return `the old values in every row of ${table}`;
  }
  if (verb !== "alter" || object !== "table") return undefined;
  const keepsData = /^(?:constraint|index|key|primary|foreign|check|default|not|identity|expression|trigger)$/;
  return words.some((word, at) => word === "drop" && !keepsData.test(words[at + 1] ?? ""))
    ? `a column or partition of ${table}`
    : undefined;
}

function isNarrowed(words: string[]): boolean {
  const outer: string[] = [];
  let depth = 0;
  for (const word of words) {
    if (word === "(") depth++;
    else if (word === ")" && --depth < 0) break;
    // A subquery's WHERE selects no rows of this statement.
    else if (word !== ")" && (depth === 0 || outer.includes("where"))) outer.push(word);
    if (outer.length > 2000) return true;
  }
  const where = outer.indexOf("where");
  if (where < 0) {
    return outer.some((word) =>
      /^(?:limit|top|join)$/.test(word) || !isKnown(word) && word === outer.at(-1) && outer.length > 3
    );
  }
  const condition = outer.slice(where + 1).join(" ").replace(/ returning .*/s, "");
  return !condition.split(" or ").some((part) =>
    isKnown(part) && /^(?:true|1|(\S+) = \1|id > (?:= )?0|id is not null)$/.test(part)
  );
}

function nameAt(words: string[], from: number): string {
  return words.slice(from).find((word) => !MODIFIER.test(word)) ?? "";
}

function isTemporary(name: string): boolean {
  return /^(?:#|pg_temp\.)/.test(name) || /^(?:te?mp|scratch)[_.]|[_.](?:te?mp|scratch)$/.test(name) ||
    (isThrowawayName(name) && !/^tests?_\w+s$/.test(name));
}
