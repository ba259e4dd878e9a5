// The values that a project and its user keep secret. They are read anew at each event, and stored nowhere.
import { join } from "node:path";
import { entriesIn } from "../base/disk.ts";
import { type Env, homeDir } from "../base/paths.ts";
import { isEnvFile } from "../base/precious_files.ts";
import { readText } from "../base/read_text.ts";
import { isSecret, namedSecrets, type Secret } from "../base/secret_values.ts";

const MAX_FILE_BYTES = 256 * 1024;
const IN_HOME: readonly string[] = [
  ".npmrc",
  ".netrc",
  ".pypirc",
  ".git-credentials",
  ".aws/credentials",
  ".cargo/credentials.toml",
  ".config/gh/hosts.yml",
  ".docker/config.json",
  ".kube/config",
];

/** `folders` are looked into for env files. `files` are more that may hold secrets. */
export function knownSecrets(folders: readonly string[], files: readonly string[], env: Env): Secret[] {
  const envFiles = [...new Set(folders)]
    .flatMap((dir) => entriesIn(dir).flatMap(({ name }) => isEnvFile(name) ? join(dir, name) : []));
  const credentials = IN_HOME.map((name) => join(homeDir(env), name));
  return [
    ...[...new Set([...envFiles, ...files, ...credentials])].flatMap(secretsInFile),
    ...Object.entries(env).flatMap(([name, value = ""]) =>
      isSecret(name, value) ? { name, value } : value.includes("://") ? namedSecrets(`${name}=${value}`, "lines") : []
    ),
  ];
}

function secretsInFile(file: string): Secret[] {
  try {
    const text = readText(file, MAX_FILE_BYTES);
    return text ? namedSecrets(text, isEnvFile(file) ? "env" : "pairs") : [];
  } catch {
    return [];
  }
}
