import type { Reading, Secret } from "../base/secret_values.ts";

/** Finds the secrets of one project. */
export interface SecretFinder {
  /** The values in its env files, the user's credential files and the environment. */
  known(): Secret[];
  /** Those in a text, without what the user has said to ignore and what is committed already. */
  find(text: string, reading?: Reading): Promise<Secret[]>;
}

export interface SecretSources {
  root: string;
  cwd: string;
  /** More files that may hold secrets, by absolute path. */
  files?: readonly string[];
  /** Names, from the config. */
  ignore: readonly string[];
}
