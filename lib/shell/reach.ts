// How far a program's writes may reach, when its arguments do not name the files.
import { programMayWrite, subcommandOf } from "./effect.ts";
import { readGitCall } from "./git_call.ts";
import { type Call, texts } from "./model.ts";

/**
 * Weakest first. `bystander`: no source file. `checkout`: what a pull or another branch brings. `unknown`: a program
 * that we know nothing of. `any`: one that is known to rewrite source files.
 */
export const REACHES = ["none", "named", "bystander", "checkout", "unknown", "any"] as const;
export type Reach = typeof REACHES[number];

/** These match a program and its operands, joined by spaces. */
const LOOKS = [
  /^(?:watch|kill|pkill|killall|journalctl|dmesg|htop|vmstat|iostat|inotifywait|fswatch|pg_isready|rmdir|mkdir)(?: |$)/,
  /^(?:gh|glab) (?!\S+ (?:checkout|co|clone|download|sync|fork|merge|create|develop)\b)(?:pr|mr|issue|run|ci|api|search|release|repo|workflow|auth)\b/,
  /^(?:docker|podman|docker-compose)(?: compose)? (?:ps|logs|images|inspect|stats|top|events|wait|info|version)\b/,
  /^(?:kubectl|oc) (?:get|describe|logs|top|wait|events|explain|rollout|port-forward)\b|^systemctl /,
  /^(?:npm|pnpm|yarn|pip3?|brew) (?:ls|list|view|info|show|why|outdated|freeze)\b/,
  /^git (?:stash (?:list|show|drop|clear)|worktree (?:list|prune)|submodule status)\b/,
];
const CHECKS = [
  /^(?:d?mypy|(?:based)?pyright|svelte-check|(?:deno|flow|ty|astro) check)(?: |$)/,
  /^(?:(?:es|ox|style|py|swift|kt|golangci-|action|yaml|markdown|hado)lint|flake8|rubocop|shellcheck|staticcheck)(?: |$)/,
  /^(?:ruff check|biome (?:check|lint|ci)|go vet|(?:deno|next|ng) lint)(?: |$)/,
];
const BUILDS = [
  /^(?:(?:vue-)?tsc|tsgo|webpack|rollup|esbuild|tsup|ninja|cc|gcc|g\+\+|clang(?:\+\+)?|rustc|javac|xcodebuild)(?: |$)/,
  /^(?:go|cargo|dotnet|vite|next|nuxt|astro|ng|swift|zig|docker|podman|bazel|nix|bun|turbo) build(?: |$)/,
  /^cargo (?:check|clippy|doc)(?: |$)|^(?:gradlew?|mvnw?)(?: (?:clean|build|assemble|compile\w*|package|verify))+$/,
];
const FORMATS = /^(?:prettier|black|isort|rustfmt|gofmt|clang-format|\S+ (?:fmt|format))(?: |$)/;
/** These print the result unless they are told to write it. */
const PRINTS = /^(?:prettier|gofmt|clang-format|biome)$/;
const FIXES = /^--(?:fix(?!-dry-run)|write|apply|auto-?correct|in-?place)/;
const SHORT_FIXES: Readonly<Record<string, RegExp>> = {
  rubocop: /^-[aAx]$/,
  ktlint: /^-F$/,
  markdownlint: /^-f$/,
  prettier: /^-w$/,
  gofmt: /^-[a-z]*w[a-z]*$/,
  "clang-format": /^-i$/,
};

export function reachOf(call: Call): Reach {
  const { program } = call;
  const args = texts(call.args);
  const phrase = [program, ...subcommandOf(call)].join(" ");
  // A commit or a push runs the project's git hooks.
  if (call.place === "local" && /^git (?:commit|push)\b/.test(phrase)) return "bystander";
  if (!programMayWrite(call) || LOOKS.some((pattern) => pattern.test(phrase))) return "none";
  if (program === "git") return gitReach(call);
  if (/^(?:gh pr|glab mr) (?:checkout|co|merge)\b|^gh repo sync\b/.test(phrase)) return "checkout";
  const isFormatter = FORMATS.test(phrase);
  const isCheck = CHECKS.some((pattern) => pattern.test(phrase));
  const isBuild = BUILDS.some((pattern) => pattern.test(phrase)) || (program === "cmake" && args[0] === "--build");
  if (asksToFix(call)) return "any";
  if (isFormatter) return PRINTS.test(program) || args.some((arg) => /^--(?:check|diff)/.test(arg)) ? "none" : "any";
  if (isCheck || (isBuild && args.includes("--noEmit"))) return "none";
  return isBuild ? "bystander" : "unknown";
}

export function asksToFix({ program, args }: Call): boolean {
  const short = Object.hasOwn(SHORT_FIXES, program) ? SHORT_FIXES[program] : undefined;
  return args.some(({ text }) => FIXES.test(text) || short?.test(text));
}

function gitReach(call: Call): Reach {
  const { subcommand, options } = readGitCall(call);
  const { has } = options();
  if (subcommand === "reset" && !has("--hard", "--merge", "--keep")) return "none";
  if (subcommand === "restore" && has("--staged", "-S") && !has("--worktree", "-W")) return "none";
  if (subcommand === "rm" && has("--cached")) return "none";
  // With one of these flags, uncommitted work goes too.
  const discards = has("-f", "--force", "--discard-changes", "--abort", "--skip", "-p", "--patch", "--squash");
  const runsMore = has("-x", "--exec");
  return /^(?:pull|checkout|switch|merge|rebase)$/.test(subcommand) && !discards && !runsMore ? "checkout" : "any";
}
