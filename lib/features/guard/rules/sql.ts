// SQL that a client is about to run, wherever it comes from.
import { type Call, isKnown, texts, type Word } from "../../../shell/model.ts";
import { readOptions } from "../../../shell/options.ts";
import { absolutePath } from "../../../shell/paths.ts";
import { displayPath } from "../../../base/within.ts";
import { memo, once } from "../../../base/memo.ts";
import { oneLine } from "../../../base/printable.ts";
import { databaseOperandOf } from "../connection.ts";
import { isOwnDatabase } from "../made.ts";
import type { GuardEnv } from "../guard_env.ts";
import type { Rule } from "../rule.ts";
import { hasForm, isListed, isRehearsal } from "../table_rule.ts";
import { isDisposable } from "../recoverability.ts";
import { sqlLoss } from "./sql_statements.ts";
import { aimsAtTests } from "./throwaway.ts";

const FILE_FLAGS = "-f --file -i --input-file -init --filename --queries-file -inputfile";
const INCLUDE = /^\s*(?:\.read|\\ir?|\\\.|source)\s+['"]?([^\s;'"]+)/gim;
const SWITCHES = /(?:^|;)\s*(?:\\c(?:onnect)?|use|attach|\.open)\s/im;
/** Programs that run SQL only in these forms. */
export const SUBCOMMANDS = {
  wrangler: "d1 execute",
  turso: "db shell",
  bq: "query !--dry_run",
  cockroach: "sql",
  prisma: "db execute",
  heroku: "pg:psql",
  snow: "sql",
  supabase: "db query",
  "python* manage.py django-admin": "** dbshell",
  rails: "db|dbconsole",
  wp: "db query",
};

export const sqlRules: readonly Rule[] = [{
  id: "database.sql",
  programs:
    "sql psql pgcli mysql mycli mysqlsh mariadb sqlite sqlite3 litecli duckdb clickhouse clickhouse-client sqlcmd " +
    "invoke-sqlcmd sqlplus cqlsh snowsql trino usql wrangler turso bq cockroach prisma heroku snow supabase " +
    "python* manage.py django-admin rails wp",
  check(call, context) {
    const { guardEnv } = context;
    if (call.wraps || isRehearsal(call) || (isListed(call, SUBCOMMANDS) && !hasForm(call, SUBCOMMANDS))) {
      return undefined;
    }
    const sql = sqlOf(call, guardEnv);
    const isMysql = /^(?:my|maria)/.test(call.program);
    const ownsNamed = memo((name: string) => isOwnDatabase(call, context, name));
    const ownsOpened = once(() => !SWITCHES.test(sql) && isOwnDatabase(call, context));
    const loss = sqlLoss(
      sql,
      isMysql,
      (name, isDatabase) =>
        isDatabase || (isMysql && name.includes(".")) ? ownsNamed(name.split(".")[0]!) : ownsOpened(),
    );
    if (!loss || aimsAtTests(call, guardEnv) || isScratchDatabase(call, sql, guardEnv)) return undefined;
    return {
      loss: oneLine(loss, 160),
      instead: "narrow it with WHERE, try it in a transaction that you roll back, or dump the data first",
    };
  },
  examples: {
    stop: [
      "psql -c 'DROP TABLE users'",
      "echo 'delete from users where 1=1' | mysql shop",
      "sqlite3 app.db 'UPDATE users SET admin = 1'",
    ],
    pass: [
      "psql -c \"SELECT 'DROP TABLE users'\"",
      "psql -c 'BEGIN; TRUNCATE users; ROLLBACK'",
      "psql shop_test -c 'TRUNCATE users'",
      "sqlite3 /tmp/a.db 'DROP TABLE users'",
    ],
  },
}];

function sqlOf({ args, stdin, cwd, place }: Call, guardEnv: GuardEnv): string {
  const read = ({ text }: Word, dir = cwd): string => {
    const path = isKnown(text) && absolutePath(text, dir);
    return (path && guardEnv.read(path)) || "";
  };
  // Any argument may be the SQL: one that is not starts with no verb that we know.
  const inline = [
    ...texts(args).map((text) => text.replace(/^(?:--[\w-]+=|-[a-zA-Z]*?[ceqQ](?=\w+\s))/, "")),
    stdin?.text ?? "",
  ];
  const included = inline.flatMap((sql) =>
    [...sql.matchAll(INCLUDE)].slice(0, 20).map(([, text]) => ({ text: text! }))
  );
  const named = place === "local"
    ? [...readOptions(args, FILE_FLAGS).values(...FILE_FLAGS.split(" ")), ...included]
    : [];
  const piped = stdin?.from?.program === "cat"
    ? readOptions(stdin.from.args).operands.map((file) => read(file, stdin.from!.cwd))
    : [];
  const redirected = stdin?.file ? read(stdin.file, cwd ?? guardEnv.root) : "";
  return [...inline, ...named.map((file) => read(file)), ...piped, redirected].join("\n;\n");
}

function isScratchDatabase(call: Call, sql: string, guardEnv: GuardEnv): boolean {
  const { program, args, cwd, place } = call;
  if (program === "wrangler") return !texts(args).includes("--remote");
  if (program === "clickhouse") return args[0]?.text === "local";
  const file = databaseOperandOf(call);
  if (file === undefined) return false;
  if (args.some(({ text }) => /^--?readonly$/.test(text))) return true;
  if (file === "" || file.includes(":memory:")) return !/\battach\b|^\.open\b/im.test(sql);
  const written = place === "local" && isKnown(file) && absolutePath(file, cwd);
  if (!written) return false;
  const path = guardEnv.real(written);
  if (
    guardEnv.zone(path) === "scratch" ||
    (guardEnv.zone(path) === "project" && isDisposable(displayPath(path, guardEnv.root)))
  ) return true;
  // SQL that sets up no table expects a database that exists, so a file that we do not find is no excuse for it.
  return !guardEnv.kind(path) && /\bcreate\s+table\b/i.test(sql);
}
