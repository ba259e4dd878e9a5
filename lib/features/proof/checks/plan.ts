// Finds the builds, linters, type checks, deploys and pushes in a command line.
import type { CheckKind, CheckPlan } from "../../../model/check.ts";
import { programMayWrite, subcommandOf } from "../../../shell/effect.ts";
import { type Call, programName, type Script, texts } from "../../../shell/model.ts";

const MAX_STEPS = 12;
/** Programs that run a named task, or another program. */
const STARTERS =
  /^(?:npm|pnpm|yarn|bun|[bp]?unx|p?npx|deno|g?make|just|task|mise|turbo|nx|rake|composer|uvx?|poetry|pdm|bundle|python3?|(?:ba|z)?sh|gradlew?|mvnw?|rtk)$/;
const FILLER = /^(?:-|(?:run|run-script|task|exec|x|dlx)$)/;

/** By a program and the word after it, or by the name of a task or script. */
const KINDS: readonly (readonly [RegExp, CheckKind[]])[] = [
  [/^tsc (?:-b|--build)|^(?:go build|cargo (?:build|check)|dotnet build)\b/, ["build", "types"]],
  [/^(?:(?:vue-)?tsc|tsgo|mypy|(?:based)?pyright|svelte-check|(?:deno|flow|ty|astro) check)(?: |$)/, ["types"]],
  [/^(?:[\w-]+[:_-])?(?:type-?check|check[:_-]types?|types|tsc)(?:$|[ :_.-])/, ["types"]],
  [/^(?:(?:es|ox|style|py|swift|kt|golangci-|action)lint|flake8|rubocop|shellcheck|staticcheck)(?: |$)/, ["lint"]],
  [/^(?:ruff check|biome (?:check|lint|ci)|cargo clippy|go vet|(?:deno|next|ng) lint)\b/, ["lint"]],
  [/^(?:[\w-]+[:_-])?(?:lint|clippy)(?:$|[ :_.-])/, ["lint"]],
  [/^(?:vite|next|nuxt|astro|ng|swift|zig|docker|bazel|nix|bun|cmake) (?:--)?build\b|^(?:webpack|ninja)\b/, ["build"]],
  [/^(?:build|compile|assemble)(?:$|[ :_.-])/, ["build"]],
  [/^(?:fly|flyctl|wrangler|netlify|firebase|serverless|sls|cdk|sam|vercel|kamal) deploy\b|^vercel --prod/, ["deploy"]],
  [/^(?:kubectl apply|terraform apply|helm (?:upgrade|install)|railway up|pulumi up)\b|^deploy(?:$|[ :_.-])/, [
    "deploy",
  ]],
  [/^(?:(?:cargo|poetry|uv|hatch|pdm|flit|deno|jsr|vsce) publish|twine upload|gem push)\b|^publish(?:$|[ :_.-])/, [
    "publish",
  ]],
];
/** A task that may do any of them. Its result says nothing of one alone, but it outdates an earlier failure. */
const UMBRELLA = /^(?:check|ci|verify|validate|all|pre-?commit|prek|hk|lefthook)(?:$|[ :_.-])/;

export function planChecks({ calls }: Script): CheckPlan[] | undefined {
  const steps = calls.filter((call) => !call.wraps).map((call) => ({ call, ...kindsOf(call) }));
  // `git status` also prints "nothing to commit".
  const showsStatus = steps.some(({ name }) => name === "git status");
  const plans = steps.flatMap(({ call, name, kinds, vague }) =>
    kinds.map((kind) => kind === "commit" && showsStatus ? "history" : kind).map((kind): CheckPlan => {
      const passShows = !vague && !call.masked;
      // A `grep` that finds nothing fails a line too.
      const isAlone = steps.every((other) => other.call === call || cannotFail(other.call));
      return { kind, name, passShows, failureShows: passShows && isAlone };
    })
  );
  return plans.length > 0 ? plans.slice(-MAX_STEPS) : undefined;
}

function cannotFail(call: Call): boolean {
  return /^(?:cd|echo|printf|set|export|tail|head|tee|cat|true)$/.test(call.program) && !programMayWrite(call);
}

function kindsOf(call: Call): { name: string; kinds: CheckKind[]; vague?: boolean } {
  const args = texts(call.args);
  if (args.some((arg) => /^--(?:help|version|dry-run)$/.test(arg))) return { name: "", kinds: [] };
  if (call.program === "git") {
    const [verb = ""] = subcommandOf(call);
    const printsIds = /^(?:cherry-pick|revert|merge|rebase|log|rev-parse)$/.test(verb);
    return {
      name: `git ${verb}`,
      kinds: verb === "push" ? ["push"] : verb === "commit" ? ["commit"] : printsIds ? ["history"] : [],
    };
  }
  const words = [call.program, ...args];
  // After a starter, the task may stand behind options and their values.
  const starts = STARTERS.test(call.program) && !/^(?:i|install|add|remove|test|-[ce])$/.test(args[0] ?? "")
    ? [...words.keys()].filter((at) => !FILLER.test(words[at]!)).slice(0, 4)
    : [0];
  for (const at of starts) {
    const word = programName(words[at]!);
    const phrase = `${word} ${words[at + 1] ?? ""}`.trim();
    const found = KINDS.find(([pattern]) => pattern.test(phrase));
    const own = found && !found[0].test(word) ? phrase : word;
    const name = (at === 0 ? own : `${call.program}${args[0] === "run" ? " run" : ""} ${own}`).slice(0, 60);
    if (found) return { name, kinds: found[1] };
    if (UMBRELLA.test(phrase)) return { name, kinds: ["build", "lint", "types"], vague: true };
  }
  const isMake = /^g?make$/.test(call.program) && args.every((arg) => /^-j?\d*$|^\d+$/.test(arg));
  return { name: call.program, kinds: isMake ? ["build"] : [] };
}
