import { type Call, texts } from "./model.ts";
import { readOptions } from "./options.ts";

function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.split(" "));
}

const READS = wordSet(
  "cat head tail less more ls ll dir tree pwd cd pushd popd echo printf grep egrep fgrep rg ag ack wc cut tr uniq " +
    "diff cmp comm file stat du df which whereis type command test [ true false : date whoami id uname hostname env " +
    "printenv basename dirname realpath readlink jq nl od xxd hexdump strings column paste fold rev tac seq sleep " +
    "ps pgrep lsof top free uptime nproc man help history md5sum sha1sum sha256sum shasum cksum bat cloc tokei " +
    "export set unset local declare read exit return wait shift trap alias dig nslookup ping ss netstat handback " +
    "get-content get-childitem get-item get-location get-command get-process get-date select-string select-object " +
    "where-object sort-object measure-object format-table format-list out-string out-null test-path resolve-path " +
    "write-output write-host set-location push-location pop-location join-path split-path foreach-object",
);
/** Programs that only read, unless an argument matches. */
const READS_UNLESS: Readonly<Record<string, RegExp>> = {
  sed: /^-[a-zA-Z]*i|^--in-place|(?:^|[;/\d])w \S/,
  awk: /^inplace$|\bprintf?\b[^;}]*[>|]|system\s*\(/,
  sort: /^-[a-z]*o|^--output/,
  find: /^-(?:delete|fprint|fls)/,
  fd: /^-[xX]$|^--exec/,
  yq: /^-[a-z]*i|^--inplace/,
  curl: /^-[a-zA-Z]*[oO]|^--(?:output|remote-name)/,
};
/** Git subcommands that leave the content of the work tree as it is. */
const GIT_KEEPS_FILES = wordSet(
  "status log diff show blame grep ls-files ls-tree ls-remote rev-parse rev-list describe shortlog reflog cat-file " +
    "branch tag remote config fetch add commit push merge-base name-rev for-each-ref check-ignore help version",
);

/** For each program, the operands that make it act outside the project's files. */
const ACTS: Readonly<Record<string, RegExp>> = {
  git: /^(?:commit|push|merge|rebase|cherry-pick|revert|am)\b|^tag \S/,
  gh: /^\S+ (?:create|merge|close|reopen|comment|edit|review|delete|ready|run|rerun|cancel|upload|set|fork)\b/,
  glab: /^\S+ (?:create|merge|close|reopen|note|update|delete|run)\b/,
  docker:
    /^(?:(?:compose|container|image|volume|network|system|stack) )?(?:up|down|start|stop|restart|kill|rm|rmi|push|create|prune|deploy)\b/,
  kubectl:
    /^(?:apply|create|delete|patch|replace|scale|set|label|annotate|drain|cordon|uncordon|rollout (?:restart|undo))\b/,
  helm: /^(?:install|upgrade|uninstall|rollback|delete)\b/,
  terraform: /^(?:apply|destroy|import)\b/,
  pulumi: /^(?:up|destroy)\b/,
  aws: /^\S+ (?:(?:create|delete|put|update|terminate|run|start|stop|modify)-|(?:deploy|rm|rb|mb|sync)\b)/,
  gcloud: /\b(?:create|delete|deploy|update)\b/,
  az: /\b(?:create|delete|deploy|update)\b/,
  systemctl: /^(?:start|stop|restart|reload|enable|disable)\b/,
  brew: /^(?:install|uninstall|upgrade)\b/,
  apt: /^(?:install|remove|purge|upgrade)\b/,
  alembic: /^(?:upgrade|downgrade)\b/,
  vercel: /^$/,
};
const SAME_AS: Readonly<Record<string, string>> = {
  podman: "docker",
  "docker-compose": "docker",
  oc: "kubectl",
  tofu: "terraform",
  "apt-get": "apt",
};
/** In any other program, a subcommand or script with such a name: `fly deploy`, `npm run db:migrate`. */
const ACTING_NAME = /^(?:[\w-]+:)?(?:deploy|publish|migrate)(?::(?!status|check|dry|generate|make|create)[\w-]+)?$/;
const VALUED = "-C -c -f --file -n --namespace --context --profile --region -R --repo -p --project-name";
const CHANGING_SQL = /\b(?:insert\s+into|update\s+\S+\s+set|delete\s+from|(?:create|alter|drop|truncate)\s+table)\b/i;

export function mayWriteFiles(call: Call): boolean {
  return redirectsToFile(call) || programMayWrite(call);
}

function redirectsToFile(call: Call): boolean {
  return call.redirects.some(({ target }) => !/^\/dev\/|^nul$/i.test(target.text));
}

export function programMayWrite(call: Call): boolean {
  const { program, args } = call;
  if (call.wraps || call.place === "remote" || program === "") return false;
  // A second operand is where these write.
  if (program === "uniq" || program === "xxd") return readOptions(args, "-f -s -w -c -g -l -o -n").operands.length > 1;
  if (program === "tree" || program === "git") {
    if (args.some(({ text }) => program === "tree" ? text === "-o" : /^--output(?:=|$)/.test(text))) return true;
  }
  if (READS.has(program)) return false;
  if (args.length === 1 && ["--version", "--help"].includes(args[0]!.text)) return false;
  if (program === "git") return !GIT_KEEPS_FILES.has(subcommandOf(call)[0] ?? "help");
  return !Object.hasOwn(READS_UNLESS, program) || args.some(({ text }) => READS_UNLESS[program]!.test(text));
}

/** The operands of a call, past the global flags that tools commonly take. */
export function subcommandOf(call: Call): string[] {
  return texts(readOptions(call.args, VALUED).operands);
}

export function actsOutside(call: Call): boolean {
  const program = Object.hasOwn(SAME_AS, call.program) ? SAME_AS[call.program]! : call.program;
  const args = texts(call.args);
  if (args.some((arg) => /^--(?:help|dry-run|version|list)\b/.test(arg))) return false;
  if (call.wraps) return program === "docker" && args.some((arg) => /^-[it]*d[it]*$|^--detach$/.test(arg));
  if (READS.has(program)) return false;
  if (program === "curl") {
    return args.some((arg) => /^(?:-X)?(?:POST|PUT|PATCH|DELETE)$/.test(arg)) && !args.some(isLoopback);
  }
  if (["psql", "mysql", "mariadb"].includes(program)) return CHANGING_SQL.test(`${args.join(" ")} ${call.stdin?.text}`);
  if (program === "git" && args.includes("-l")) return false;
  const operands = subcommandOf(call);
  if (Object.hasOwn(ACTS, program) && ACTS[program]!.test(operands.join(" "))) return true;
  if (Object.hasOwn(READS_UNLESS, program) || program === "git" || operands.includes("status")) return false;
  return /^deploy(?:\.\w+)?$/.test(program) || operands.slice(0, 2).some((word) => ACTING_NAME.test(word));
}

function isLoopback(url: string): boolean {
  return /\b(?:localhost|127\.0\.0\.1)\b/.test(url);
}
