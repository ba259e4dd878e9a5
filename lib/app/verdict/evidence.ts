import * as v from "valibot";
import { homeDir } from "../../base/paths.ts";
import { oneLine } from "../../base/printable.ts";
import { gitTopLevel, realPath } from "../../base/project_root.ts";
import { mapStrings } from "../../base/secret_values.ts";
import { maskText } from "../../base/secrets.ts";
import { localFiles } from "../../engine/local_files.ts";
import { treeOf } from "../../features/attention/location.ts";
import { filesBetween } from "../../git/history.ts";
import { commitNamed, commitsBetween, forkPoint, mergeBase } from "../../git/range.ts";
import type { Context } from "../app.ts";
import { AppError } from "../errors.ts";
import { sessionFor } from "../find_session.ts";
import { operation } from "../operation.ts";
import { damageOf, type Problem, testsProblem } from "../problems.ts";
import { SessionName, Switch, Text } from "../schemas.ts";
import { authorsOf, withTurnsAround } from "./authors.ts";
import { readCheckout } from "./checkout.ts";
import { checkoutTests } from "./checkout_tests.ts";
import { Evidence, markdownOf } from "./evidence_markdown.ts";
import { standingWeakenings, type Work, workOf } from "./work.ts";

const MAX_COMMITS = 250;

/** What is known of a branch, fit to be published. `session` picks its checkout, for a caller that is in none. */
export const evidence = operation({
  name: "evidence",
  input: v.object({ range: v.optional(Text), prompts: Switch, session: v.optional(SessionName) }),
  output: v.object({ ...Evidence.entries, markdown: Text }),
  caller: "anyone",
  async run(context, { range, prompts, session }) {
    const { env, caller: { cwd } } = context;
    const named = session === undefined && cwd !== undefined ? undefined : sessionFor(context, session);
    const root = gitTopLevel(named ? treeOf(named) : realPath(cwd!));
    if (!root) throw new AppError("invalid", "Evidence is about commits, and this folder is in no git repo.");
    const { from, head } = endsOf(context, root, range);
    const checkout = await readCheckout(context, root, head);
    const base = from ?? forkPoint(root, head, env) ?? checkout.firstHead ?? head;
    const commits = commitsBetween(root, base, head, MAX_COMMITS, env);
    const changed = filesBetween(root, base, head, env);
    if (!commits || !changed) {
      throw new Error("Git could not list the commits. In a shallow clone, fetch more of them.");
    }

    const { tests, note, run, runs } = checkoutTests(context, checkout, [base, checkout.firstHead ?? base]);
    const all = workOf(context, checkout.sessions);
    const authors = authorsOf(commits, all, (name) => changed.get(name)?.before);
    const turns = withTurnsAround(new Set(authors.flat()), all);
    const problems = [
      ...testsProblem(tests, note, run && { ...run, lastLines: [] }),
      ...all.flatMap((work) => standingWeakenings(context, checkout, work, (name) => changed.has(name))),
      ...turns.flatMap(problemsIn),
    ];
    const found: Evidence = {
      head,
      tests,
      commits: commits.map(({ id, subject }, at) => {
        const author = authors[at]![0]?.session;
        return { id, subject, session: author?.id ?? null, host: author?.host ?? null };
      }),
      runs: runs.map(({ run: { command, outcome, partial, counts, at } }) => ({
        command,
        outcome,
        partial,
        counts,
        at,
      })),
      problems: [...new Map(problems.map((problem) => [problem.message, problem])).values()],
      prompts: prompts ? turns.flatMap(({ turn }) => [turn.prompt, ...turn.laterPrompts]).filter(Boolean) : undefined,
    };
    const safe = mapStrings(found, await publisher(context, root));
    return { ...safe, markdown: markdownOf(safe) };
  },
});

/** `A..B`, or `A` for all since A. */
function endsOf({ env }: Context, root: string, range: string | undefined): { from?: string; head: string } {
  const idOf = (name: string): string => {
    const id = commitNamed(root, name, env);
    if (id) return id;
    throw new AppError("invalid", `"${oneLine(name, 80)}" names no commit here. A range looks like main..HEAD.`);
  };
  const [from, to] = range?.split(/\.{2,3}/) ?? [];
  const head = idOf(to || "HEAD");
  return { head, from: from === undefined ? undefined : mergeBase(root, idOf(from || "HEAD"), head, env) ?? "" };
}

function problemsIn(work: Work): Problem[] {
  const final = damageOf(work).filter(({ rule }) => !["tests.weakened", "turn.error", "turn.loss"].includes(rule));
  const withdrawn = (work.turn.sentBack ?? []).flat()
    .filter(({ rule }) => rule.startsWith("claim.") && !final.some((problem) => problem.rule === rule));
  return [
    ...final,
    ...withdrawn.map(({ rule }) => ({
      rule,
      message: `An answer was sent back for a false claim (${rule}), and the final one did not repeat it.`,
    })),
    ...work.interceptions.map(({ rule, part, answer }) => ({
      rule: `guard.${rule}`,
      message: `The guard ${{ denied: "stopped", asked: "asked about", observed: "noted" }[answer]}: ${part}`,
    })),
  ];
}

/** Takes secrets and this machine's paths out of a text. */
async function publisher({ env }: Context, root: string): Promise<(text: string) => string> {
  const known = (await localFiles(env).secrets({ root, cwd: root, ignore: [] })).known();
  const swaps = [
    ...known.map(({ value }) => [value, "***"]),
    [root, "."],
    ...[realPath(homeDir(env)), homeDir(env)].filter((home) => home.length > 1).map((home) => [home, "~"]),
  ];
  return (text) => maskText(swaps.reduce((left, [from, to]) => left.replaceAll(from!, to!), text));
}
