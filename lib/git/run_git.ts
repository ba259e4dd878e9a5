import { existsSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { codeOf } from "../base/errors.ts";
import { namesFromBytes } from "../base/file_names.ts";
import { oneLine } from "../base/printable.ts";
import { onPath } from "../base/on_path.ts";
import { type Env, homeDir } from "../base/paths.ts";
import { runSync } from "../base/run_sync.ts";

/** The longest that we wait for one git command. */
const GIT_TIMEOUT_MS = 5000;
const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;

/** A git that hangs once would hang again, so for a while it is not asked about that repo. */
const SHUN_MS = 30_000;
const shunnedUntil = new Map<string, number>();
const TOO_SLOW: GitFailure = { failure: `git took more than ${GIT_TIMEOUT_MS / 1000} s` };

/** A repo's config can name programs for git to run. It came with a clone or from an agent, so none of them runs. */
const NO_PROGRAMS: readonly string[] = ["log.showSignature=false", "protocol.allow=never"];

const PLAIN_LFS =
  /^filter\.lfs\.(?:required\n\w+|\w+\ngit-lfs (?:clean|smudge|filter-process)(?: --skip)?(?: -- %f)?)$/;

const SYSTEM_CONFIGS: readonly string[] = [
  "/etc/gitconfig",
  "/usr/local/etc/gitconfig",
  "/opt/homebrew/etc/gitconfig",
  "C:/Program Files/Git/etc/gitconfig",
];

/** Why git gave no answer, for the user. */
export interface GitFailure {
  failure: string;
}

/** The output of a git command that only reads, or undefined when it failed, timed out or git is missing. */
export function runGit(top: string, args: readonly string[], env: Env, input?: string): Buffer | undefined {
  const result = askGit(top, args, env, input);
  return "failure" in result ? undefined : result;
}

/** As `runGit`, with the cause of a failure. */
export function askGit(top: string, args: readonly string[], env: Env, input?: string): Buffer | GitFailure {
  const filters = ["status", "diff", "ls-files"].includes(args[0]!) || args.includes("--filters")
    ? ownFilters(top, env)
    : [];
  const settings = [
    ...NO_PROGRAMS,
    // Any other value names a program.
    `core.fsmonitor=${args[0] === "status" && usesBuiltInMonitor(top, env)}`,
    ...filters.flatMap((name) =>
      ["clean=", "smudge=", "process=", "required=false"].map((rest) => `filter.${name}.${rest}`)
    ),
  ];
  return spawnGit(top, args, env, settings, input);
}

/** The fields of git's `-z` output. */
export function fieldsOf(output: Buffer | undefined): string[] | undefined {
  return output && namesFromBytes(output);
}

/** The folder that a work tree shares with its linked worktrees. */
export function commonGitDir(top: string): string | undefined {
  const own = gitDir(top);
  const pointer = own && join(own, "commondir");
  return pointer && existsSync(pointer) ? resolve(own, readFileSync(pointer, "utf8").trim()) : own;
}

export function gitDir(top: string): string | undefined {
  const entry = join(top, ".git");
  const stats = statSync(entry, { throwIfNoEntry: false });
  if (!stats?.isFile()) return stats && entry;
  return resolve(top, readFileSync(entry, "utf8").replace(/^gitdir:/, "").trim());
}

function spawnGit(
  top: string,
  args: readonly string[],
  env: Env,
  settings: string[],
  input?: string,
): Buffer | GitFailure {
  const [program] = onPath("git", env, ".exe");
  if (!program) return { failure: "git is not on PATH" };
  if (performance.now() < (shunnedUntil.get(top) ?? 0)) return TOO_SLOW;
  // GIT_DIR and its kin would point git at another repo. Config is the user's, however it is given.
  const inherited = Object.entries(env).filter(([name]) => !/^GIT_(?!CONFIG_|TEST_ASSUME_DIFFERENT_OWNER)/.test(name));
  const given = Math.max(0, parseInt(env.GIT_CONFIG_COUNT ?? "") || 0);
  // As variables, because `-c` cannot carry a name with "=" in it.
  const config = settings.flatMap((setting, index) => [
    [`GIT_CONFIG_KEY_${given + index}`, setting.slice(0, setting.lastIndexOf("="))],
    [`GIT_CONFIG_VALUE_${given + index}`, setting.slice(setting.lastIndexOf("=") + 1)],
  ]);
  // Git before 2.31 knows only the variable behind `-c`.
  const plain = settings.filter((setting) => /^[^=']*=\w*$/.test(setting)).map((setting) => `'${setting}'`);
  const { output, complaint, error } = runSync(program, args, {
    cwd: top,
    env: {
      ...Object.fromEntries([...inherited, ...config]),
      GIT_CONFIG_COUNT: String(given + settings.length),
      GIT_CONFIG_PARAMETERS: [env.GIT_CONFIG_PARAMETERS, ...plain].filter(Boolean).join(" "),
      // Before 2.43 this command expands a sparse index. The attributes of the files in the cone are all on the disk.
      ...args[0] === "check-attr" && existsSync(join(gitDir(top) ?? top, "info", "sparse-checkout")) &&
        { GIT_INDEX_FILE: join(gitDir(top)!, "no-index") },
      LC_ALL: "C",
      // The user's own git must never find the index locked by us.
      GIT_OPTIONAL_LOCKS: "0",
      GIT_NO_LAZY_FETCH: "1",
    },
    input,
    timeoutMs: GIT_TIMEOUT_MS,
    maxBuffer: MAX_OUTPUT_BYTES,
  });
  if (output) return output;
  if (codeOf(error) === "ETIMEDOUT") {
    shunnedUntil.set(top, performance.now() + SHUN_MS);
    return TOO_SLOW;
  }
  return /dubious ownership|unsafe repository/.test(complaint)
    ? { failure: "git refuses the repo's owner (add the folder to safe.directory in your git config)" }
    : { failure: `git failed (${oneLine(complaint || (error?.message ?? "no message"), 160)})` };
}

/** Git is asked only where that monitor has run, which leaves a folder. */
function usesBuiltInMonitor(top: string, env: Env): boolean {
  const answer = (...args: string[]): string => {
    const output = spawnGit(top, args, env, []);
    return "failure" in output ? "" : output.toString();
  };
  return existsSync(join(gitDir(top) ?? top, "fsmonitor--daemon")) &&
    answer("config", "--type=bool", "core.fsmonitor") === "true\n" &&
    // An older git would take "true" for the name of a program.
    answer("version", "--build-options").includes("feature: fsmonitor--daemon");
}

/** The content filters that the repo's own config defines. */
export function ownFilters(top: string, env: Env): string[] {
  const files = [join(commonGitDir(top) ?? top, "config"), join(gitDir(top) ?? top, "config.worktree")];
  return anyMatches(files, /\[\s*(?:filter|include|lfs[\s."]+extension)/i)
    ? filtersIn(["local", "worktree"], top, env)
    : [];
}

/** Whether config from outside the repo defines a filter that may leave something out. Git LFS leaves out nothing. */
export function hasOuterFilters(top: string, env: Env): boolean {
  const files = [
    env.GIT_CONFIG_GLOBAL ?? join(homeDir(env), ".gitconfig"),
    join(env.XDG_CONFIG_HOME || join(homeDir(env), ".config"), "git", "config"),
    ...env.GIT_CONFIG_SYSTEM ? [env.GIT_CONFIG_SYSTEM] : SYSTEM_CONFIGS,
  ];
  const mayHave = anyMatches(files, /\[\s*(?:filter(?!\s+"lfs")|include)/i) ||
    Object.keys(env).some((name) =>
      name.startsWith("GIT_CONFIG_") && /\b(?:filter|include\w*)\./i.test(env[name] ?? "")
    );
  return mayHave && filtersIn(["system", "global", "command"], top, env).some((name) => name !== "lfs");
}

/** A look at the config files spares nearly every scan a git. */
function anyMatches(files: string[], pattern: RegExp): boolean {
  return files.some((file) => {
    try {
      return existsSync(file) && pattern.test(readFileSync(file, "utf8"));
    } catch {
      return true;
    }
  });
}

/** Git LFS as its own installer sets it up names no program of the repo's. An extension of it does. */
function filtersIn(scopes: string[], top: string, env: Env): string[] {
  const args = ["config", "-z", "--show-scope", "--get-regexp", "^(filter|lfs\\.extension)\\."];
  const listed = spawnGit(top, args, env, []);
  const fields = "failure" in listed ? [] : namesFromBytes(listed);
  const keys = fields.filter((entry, index) => scopes.includes(fields[index - 1] ?? "") && !PLAIN_LFS.test(entry))
    .map((entry) => entry.split("\n", 1)[0]!.replace(/^lfs\..*/, "filter.lfs.clean"));
  return [...new Set(keys.map((key) => key.slice("filter.".length, key.lastIndexOf("."))))];
}
