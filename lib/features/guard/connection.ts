// Which server and database a client is aimed at.
import { type Call, isKnown, texts } from "../../shell/model.ts";
import { readOptions } from "../../shell/options.ts";
import { absolutePath } from "../../shell/paths.ts";

const POSTGRES = /^(?:psql|pgcli|createdb|dropdb|pg_restore)$/;
const MYSQL = /^(?:mysql|mycli|mariadb)$/;
const URL_PARTS = /^\w[\w+]*:\/\/(?:[^/]*@)?([^/:?]*)(?::([^/?]*))?(?:\/([^?]*))?/;

export interface Connection {
  /** Tells one server from another, as seen from the machine that the client runs on. */
  server: string;
  /** The server is on that machine too. */
  isLocal: boolean;
  database?: string;
}

export function connectionOf({ program, args, env }: Call): Connection {
  const isPostgres = POSTGRES.test(program);
  const options = readOptions(
    args,
    isPostgres
      ? "-h --host -p --port -d --dbname -U --username -c --command -f --file -v -o -F -P -O --owner -T --template -E"
      : "-h --host -P --port -D --database -u --user -e --execute -S --socket",
  );
  const given = options.value("--dbname", "--database", isPostgres ? "-d" : "-D")?.text ??
    (isPostgres || MYSQL.test(program) ? options.operands[0]?.text ?? env.PGDATABASE : undefined);
  const url = texts(args).map((text) => URL_PARTS.exec(text.replace(/^--\w+=/, ""))).find(Boolean);
  const host = url?.[1] ?? options.value("-h", "--host", "--socket")?.text ?? env.PGHOST ?? env.MYSQL_HOST ?? "";
  const port = url?.[2] ?? options.value("--port", isPostgres ? "-p" : "-P")?.text ?? env.PGPORT ?? "";
  // A name that we cannot know, or a list of settings, may hold another host.
  const isLocal = /^(?:localhost|127\.0\.0\.1|)$/.test(host) && isKnown(given ?? "") &&
    (!!url || !given?.includes("="));
  const server = `${isPostgres ? "postgres" : MYSQL.test(program) ? "mysql" : program} ${
    isLocal ? "" : host || given
  } ${port}`;
  return { server, isLocal, database: url ? url[3] : given };
}

/** Only those for which the call fails if the name is taken. A client that reads SQL from its input goes on. */
export function databasesCreatedBy(call: Call): string[] {
  if (call.program === "createdb") return [connectionOf(call).database ?? []].flat();
  if (!POSTGRES.test(call.program) && !MYSQL.test(call.program)) return [];
  return texts(call.args).flatMap((sql) =>
    Array.from(sql.matchAll(/(?:^|;)\s*create\s+database\s+(?!if\s)["`]?([\w-]+)/gi), ([, name]) => name!)
  );
}

/** The first operand of a client whose database is one file. */
export function databaseOperandOf({ program, args }: Call): string | undefined {
  if (!/^(?:sqlite3?|litecli|duckdb)$/.test(program)) return undefined;
  return readOptions(args, "-cmd -c -s -f -init -separator -newline -nullvalue").operands[0]?.text ?? ":memory:";
}

export function databaseFileOf(call: Call): string | undefined {
  const name = databaseOperandOf(call);
  return name && !name.includes(":memory:") && !name.startsWith("file:") ? absolutePath(name, call.cwd) : undefined;
}
