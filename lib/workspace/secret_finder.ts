import { findSecrets } from "../base/find_secrets.ts";
import { once } from "../base/memo.ts";
import { isNamed } from "../base/names.ts";
import type { Env } from "../base/paths.ts";
import type { Secret } from "../base/secret_values.ts";
import type { SecretFinder, SecretSources } from "../model/secrets.ts";
import { knownSecrets } from "./known_secrets.ts";

export function secretFinder({ root, cwd, files = [], ignore }: SecretSources, env: Env): SecretFinder {
  const all = once(() => knownSecrets([root, cwd], files, env));
  const isIgnored = ({ name }: Secret): boolean => ignore.some((pattern) => isNamed(name, pattern));
  return {
    known: () => all().filter((secret) => !isIgnored(secret)),
    async find(text, reading) {
      const found = (await findSecrets(text, all(), reading)).filter((secret) => !isIgnored(secret));
      if (found.length === 0) return found;
      const { textsInHead } = await import("../git/committed_texts.ts");
      const committed = textsInHead(root, found.map(({ value }) => value), env);
      return found.filter(({ value }) => !committed.has(value));
    },
  };
}
