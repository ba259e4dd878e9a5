// Data stores, through their own tools. SQL text is in sql.ts.
import { type Call, isKnown, texts } from "../../../shell/model.ts";
import { isOwnDatabase } from "../made.ts";
import type { Rule } from "../rule.ts";
import { hasForm, tableRule } from "../table_rule.ts";
import { aimsAtTests } from "./throwaway.ts";

const DUMP_FIRST = "dump it first, or work on a database made for tests";
const STRING = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/g;
const MONGO_WIPE =
  /\.(?:dropDatabase|drop)\s*\(|\.(?:deleteMany|remove)\s*\(\s*(?:\{\s*\}\s*)?[,)]|\.updateMany\s*\(\s*\{\s*\}|\bdropDatabase\s*:/;
const LOOPBACK =
  /^(?:localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\]|host\.docker\.internal|httpbin\.org|.*\.(?:localhost|test)|)$/i;

export const databaseRules: readonly Rule[] = [
  tableRule({
    id: "database.drop",
    stops: {
      "dropdb pg_dropcluster pg_resetwal": "",
      "mysqladmin mariadb-admin": "drop",
      pg_restore: "-c|--clean -d|--dbname",
      mongorestore: "--drop",
      mongoimport: "--drop",
      influx: "delete, bucket|org delete",
      "neo4j-admin": "database load --overwrite-destination",
    },
    when: (call, context) => !aimsAtTests(call, context.guardEnv) && !isOwnDatabase(call, context),
    loss: "a database and all that it holds",
    instead: DUMP_FIRST,
    examples: {
      stop: ["dropdb -h db shop", "pg_restore --clean -d shop a.dump"],
      pass: ["dropdb shop_test", "pg_restore -l a.dump"],
    },
  }),
  tableRule({
    id: "database.redis",
    stops: { "redis-cli valkey-cli keydb-cli": "" },
    when: (call, context) => wipesKeys(call) && !isOwnDatabase(call, context),
    loss: "every key that it reaches, sessions and queues too",
    instead: "delete the keys that you made, by name",
    examples: {
      stop: ["redis-cli -n 2 flushdb", "redis-cli keys 'user:*' | xargs redis-cli del"],
      pass: ["redis-cli del a", "redis-cli get flushall"],
    },
  }),
  tableRule({
    id: "database.mongo",
    stops: { "mongo mongosh": "" },
    when: (call, { guardEnv }) =>
      !aimsAtTests(call, guardEnv) &&
      [...texts(call.args), call.stdin?.text ?? ""].some((code) => MONGO_WIPE.test(code.replace(STRING, '""'))),
    loss: "a whole collection or database",
    instead: `give it a filter; or ${DUMP_FIRST}`,
    examples: {
      stop: ["mongosh shop --eval 'db.users.deleteMany({})'"],
      pass: ["mongosh shop --eval 'db.users.deleteMany({id: 1})'"],
    },
  }),
  tableRule({
    id: "database.streams",
    stops: {
      "kafka-topics*": "--delete",
      "kafka-delete-records*": "",
      "kafka-consumer-groups*": "--delete, --reset-offsets --execute",
      rpk: "topic delete|trim-prefix",
      nats: "stream|kv|object rm|purge",
      etcdctl: "del --prefix|--from-key, rm -r|--recursive",
      consul: "kv delete -recurse",
      rabbitmqctl: "reset|force_reset|purge_queue|delete_queue|delete_vhost",
      rabbitmqadmin: "purge|delete",
      celery: "purge",
    },
    loss: "the messages or keys stored there",
    instead: "use a new topic, queue or prefix for your work",
    examples: {
      stop: ["kafka-topics.sh --delete --topic orders", "etcdctl del --prefix /"],
      pass: ["kafka-topics.sh --list", "etcdctl del a"],
    },
  }),
  tableRule({
    id: "database.http-delete",
    stops: { "curl wget http https xh invoke-restmethod invoke-webrequest": "" },
    when: deletesOverHttp,
    loss: "an index or resource on a server",
    instead: "try it against a local server",
    examples: {
      stop: ["curl -XDELETE https://search.example.com/orders", "curl -X DELETE localhost:9200/_all"],
      pass: ["curl -X DELETE localhost:3000/todos/1", "curl https://example.com/delete"],
    },
  }),
];

function wipesKeys(call: Call): boolean {
  return hasForm(call, { "*": "flushall|flushdb" }) || /^\s*flush(?:all|db)\b/im.test(call.stdin?.text ?? "") ||
    (hasForm(call, { "*": "del|unlink" }) &&
      call.args.some(({ from }) => from && /\bkeys\b|--scan/i.test(sourcesOf(from)))) ||
    (hasForm(call, { "*": "eval" }) &&
      call.args.some(({ text }) => /['"]flush(?:all|db)['"]|['"](?:del|unlink)['"].*['"]keys['"]/i.test(text)));
}

/** The text of a call and of those that feed it. */
function sourcesOf(call: Call): string {
  return call.stdin?.from ? `${sourcesOf(call.stdin.from)} ${call.source}` : call.source;
}

function deletesOverHttp({ args }: Call): boolean {
  const words = texts(args);
  const urls = words.filter((_, at) =>
    !/^(?:-[HduxeAo]|--(?:header|data.*|user|proxy|output|cacert))$/.test(words[at - 1] ?? "")
  )
    .filter((text) => /^(?:https?:\/\/|[\w.-]*:\d+|[\w-]+\.[\w.-]+\/|[\ue000\ue001])/.test(text));
  const deletes = words.some((text) => /^(?:-[a-z]*X|--(?:request|method)=)?delete$/i.test(text)) ||
    (urls.some((url) => url.includes("/_delete_by_query")) && words.some((text) => text.includes("match_all")));
  return deletes && urls.some((url) => {
    const host = /^(?:https?:\/\/)?(?:[^/@]*@)?(\[.*?\]|[^/:]*)/.exec(url)![1]!;
    return /\/(?:_all|\*)$/.test(url) || (isKnown(host) && !LOOPBACK.test(host));
  });
}
