// Git commands that throw away work which was never committed.
import { join, sep } from "node:path";
import { isWithin } from "../../../base/within.ts";
import { type Call, isKnown, texts, type Word } from "../../../shell/model.ts";
import { type Options, readOptions } from "../../../shell/options.ts";
import { absolutePath } from "../../../shell/paths.ts";
import { branchOf } from "../../../git/branch.ts";
import { readGitCall } from "../../../shell/git_call.ts";
import { gitRule, type Repo } from "../git_rule.ts";
import { fits } from "../patterns.ts";
import type { Context, Harm, Rule } from "../rule.ts";
import { type AtRiskFile, atRiskInRepo, atRiskInTree } from "../at_risk.ts";
import { afterEarlierSteps, isNamed } from "../earlier_steps.ts";
import { describeAtRisk, harmOfLosing } from "../loss.ts";

const UNSEEN: Harm = {
  loss: "any uncommitted changes there; git could not be asked",
  instead: "look at `git status` there, and name only files that you changed yourself",
};

export const gitWorkRules: readonly Rule[] = [
  gitRule({
    id: "git.reset-hard",
    subcommands: "reset read-tree checkout-index",
    check: (options, repo, context) =>
      options.has("--hard", "-f", "--force") || (options.has("--reset") && options.has("-u"))
        ? discarding(repo, [], context, isChanged) ?? submoduleHarm(options.has("--recurse-submodules"), repo, context)
        : undefined,
    examples: {
      stop: [
        "git reset --hard",
        "git -C src reset HEAD --hard",
        "git stash && git stash pop && git reset --hard",
        "git stash -- src && git add -A && git reset --hard",
      ],
      pass: ["git reset HEAD~1", "git stash && git reset --hard"],
    },
  }),
  gitRule({
    id: "git.checkout",
    subcommands: "checkout switch",
    valued: "-b -B -c -C --orphan",
    check(options, repo, context, call) {
      if (options.has("-p", "--patch", "--ours", "--theirs", "-m", "--merge")) return undefined;
      const paths = readGitCall(call).subcommand === "switch" ? [] : checkedOutPaths(options, repo, context);
      if (paths.length > 0) {
        return discarding(repo, paths, context, paths.length < options.operands.length ? isChanged : isUnstaged);
      }
      return options.has("-f", "--force", "--discard-changes") ? discarding(repo, [], context, isChanged) : undefined;
    },
    examples: {
      stop: [
        "git checkout .",
        "git checkout HEAD -- src",
        "git checkout '*.ts'",
        "git switch -f main",
        "git add -A && git reset && git checkout .",
      ],
      pass: [
        "git add -A && git checkout .",
        "git stash push -u -- src/app.ts && git checkout .",
        "git checkout main",
        "git checkout -b src",
        "git checkout -- README.md",
        "git checkout $(cat branch)",
      ],
    },
  }),
  gitRule({
    id: "git.restore",
    subcommands: "restore",
    valued: "-s --source",
    check(options, repo, context) {
      const staged = options.has("-S", "--staged");
      if ((staged && !options.has("-W", "--worktree")) || options.has("-p", "--patch", "--ours", "--theirs")) {
        return undefined;
      }
      return discarding(repo, options.operands, context, staged ? isChanged : isUnstaged);
    },
    examples: { stop: ["git restore src", "git restore -SW :/"], pass: ["git restore -S .", "git restore README.md"] },
  }),
  {
    id: "git.piped-revert",
    programs: "git patch tar",
    check: pipedRevertHarm,
    examples: {
      stop: ["git diff HEAD src | git apply --reverse", "git diff -R | patch -p1", "git archive HEAD | tar xf -"],
      pass: ["git diff HEAD~1 HEAD | git apply -R", "git apply -R fix.patch", "git archive HEAD | tar -x -C dist"],
    },
  },
  gitRule({
    id: "git.rm",
    subcommands: "rm",
    check: (options, repo, context) =>
      options.has("-f", "--force") && !options.has("--cached", "-n", "--dry-run")
        ? discarding(repo, options.operands, context, isChanged)
        : undefined,
    examples: { stop: ["git rm -rf src"], pass: ["git rm -r src", "git rm -f README.md"] },
  }),
  gitRule({
    id: "git.clean",
    subcommands: "clean",
    valued: "-e --exclude",
    check(options, repo, context, { args }) {
      if (options.has("-n", "--dry-run", "-i", "--interactive")) return undefined;
      // Only a second -f takes inner repos.
      const twice = (texts(args).filter((text) => /^-\w+$|^--force$/.test(text)).join().match(/f/g)?.length ?? 0) > 1;
      const named = texts(options.operands).flatMap((text) => absolutePath(text, repo.dir) ?? []);
      const spared = texts(options.values("-e", "--exclude"));
      const harm = discarding(
        repo,
        options.operands.length > 0 ? options.operands : [{ text: "." }],
        context,
        ({ kind, path, swept, tree }) =>
          (tree
            ? options.has("-x", "-X")
            : kind === "untracked"
            ? !options.has("-X")
            : kind === "ignored" && options.has("-x", "-X")) &&
          !spared.some((pattern) => path.split(sep).some((name) => fits(pattern.replace(/^\/|\/$/g, ""), name))) &&
          !(swept && named.some((place) => place !== repo.top && place !== repo.dir && isWithin(path, place))),
        twice,
      );
      return harm && { ...harm, instead: "see `git clean -n`, then remove by name what you made" };
    },
    examples: {
      stop: ["git clean -fd", "git clean -fX", "git stash -u && git switch --orphan site && git clean -fd"],
      pass: ["git add -A && git clean -fd", "git clean -nd", "git clean -fdx dist", "git clean -fX -e .env"],
    },
  }),
  gitRule({
    id: "git.remove-worktree",
    subcommands: "worktree submodule",
    check(options, repo, context) {
      const [verb, ...places] = texts(options.operands);
      const forced = options.has("-f", "--force");
      if (verb === "update") return submoduleHarm(forced, repo, context);
      if (verb !== "remove" && verb !== "deinit") return undefined;
      const { guardEnv } = context;
      if (!repo.top) return forced ? UNSEEN : undefined;
      if (!places.every(isKnown)) {
        // Git removes nothing but a worktree of this repo, so at worst it is any of them.
        const all = verb === "remove" ? guardEnv.linkedTrees(repo.top) : undefined;
        const isPicked = options.operands.slice(1).every(({ from }) => from);
        return !forced ? undefined : all && isPicked ? treeRemovalHarm(all, forced, context) : UNSEEN;
      }
      // A worktree may be named by the end of its path.
      const trees = [repo.top, ...guardEnv.linkedTrees(repo.top)].filter((tree) =>
        verb === "deinit"
          ? tree !== repo.top && isWithin(tree, repo.top!) &&
            (places.length === 0 || isNamed(tree, options.operands.slice(1), repo.dir!))
          : options.operands.slice(1).some(({ text, glob }) => {
            const path = guardEnv.real(absolutePath(text, repo.dir)!);
            return glob ? tree !== repo.top && fits(path, tree) : tree === path || tree.endsWith(sep + text);
          })
      );
      return treeRemovalHarm(trees, forced, context);
    },
    examples: {
      stop: ["git worktree remove --force $TREE"],
      pass: ["git worktree remove ../done", "git submodule update --force"],
    },
  }),
  {
    id: "git.worktree-manager",
    programs: "wt wtp gwq gtr git-gtr workmux phantom",
    check({ args, cwd, place }, context) {
      const { guardEnv } = context;
      const options = readOptions(args);
      const [verb = "", ...names] = texts(options.operands);
      const top = place === "local" && cwd ? guardEnv.gitTopLevel(guardEnv.real(cwd)) : undefined;
      if (!/^(?:remove|rm|delete)$/.test(verb) || !top) return undefined;
      const forced = options.has("-f", "--force");
      if (!names.every(isKnown)) return forced ? UNSEEN : undefined;
      // They name a worktree by its branch or its folder, and by default mean the present one.
      const trees = names.length === 0
        ? [top]
        : guardEnv.linkedTrees(top).filter((tree) =>
          names.some((name) => name === branchOf(tree) || tree.endsWith(sep + name))
        );
      return treeRemovalHarm(trees, forced, context);
    },
    examples: { stop: ["wt remove --force", "workmux rm -f $NAME"], pass: ["wt list", "wt remove --force gone"] },
  },
];

/** Without force, git refuses to remove uncommitted work, but takes ignored files all the same. */
function treeRemovalHarm(trees: string[], forced: boolean, context: Context): Harm | undefined {
  const { guardEnv } = context;
  const lost = trees.flatMap((tree) =>
    afterEarlierSteps(atRiskInTree(tree, guardEnv).map((file) => ({ ...file, tree: undefined })), context)
  ).filter(({ kind }) => kind !== "history" && (forced || kind === "ignored"));
  if (lost.length === 0) return undefined;
  const hasWork = lost.some(({ kind }) => kind !== "ignored");
  return {
    loss: describeAtRisk(lost, guardEnv),
    instead: hasWork ? "commit them there, then leave out --force" : "copy them out of it first",
  };
}

function submoduleHarm(resets: boolean, { top }: Repo, { guardEnv }: Context): Harm | undefined {
  const trees = resets && top ? guardEnv.linkedTrees(top).filter((tree) => isWithin(tree, top)) : [];
  const submodules = trees.filter((tree) => !guardEnv.read(join(tree, ".git"))?.includes("/worktrees/"));
  const lost = submodules.flatMap((tree) => atRiskInTree(tree, guardEnv)).filter(isChanged);
  return lost.length > 0 ? harmOfLosing(lost, guardEnv) : undefined;
}

/** A checkout by other means: the work tree's own diff applied backwards, or a commit unpacked over it. */
function pipedRevertHarm(call: Call, context: Context): Harm | undefined {
  const from = call.stdin?.from ?? call.args.find((word) => word.from)?.from;
  if (from?.program !== "git" || call.place !== "local") return undefined;
  const { guardEnv } = context;
  const { subcommand, options, dir } = readGitCall(from);
  const [given, own] = [options(), readOptions(call.args, "-p -d -C --directory")];
  const applies = call.program === "patch" || (call.program === "git" && readGitCall(call).subcommand === "apply");
  const reverts = subcommand === "archive"
    ? call.program === "tar" && (own.has("-x", "--extract") || own.operands[0]?.text.startsWith("x"))
    : subcommand === "diff" && applies && own.has("-R", "--reverse") !== given.has("-R") &&
      !own.has("--cached", "--check", "--stat", "--dry-run");
  const into = absolutePath(own.value("-d", "-C", "--directory")?.text ?? ".", call.cwd);
  if (!reverts || dir === undefined || into !== dir || guardEnv.zone(guardEnv.real(dir)) === "scratch") {
    return undefined;
  }
  const paths = given.operands.filter((word) =>
    given.afterDashes.includes(word) || guardEnv.exists(absolutePath(word.text, dir) ?? "")
  );
  // What lies between two commits can be had again.
  const commits = texts(given.operands.filter((word) => !paths.includes(word)));
  if (subcommand === "diff" && (commits.length > 1 || commits[0]?.includes(".."))) return undefined;
  return discarding(
    { top: guardEnv.gitTopLevel(guardEnv.real(dir)), dir: guardEnv.real(dir) },
    paths,
    context,
    isChanged,
  );
}

function isChanged({ kind }: AtRiskFile): boolean {
  return kind === "changed";
}

/** A checkout from the index brings staged changes back. */
function isUnstaged({ kind, code }: AtRiskFile): boolean {
  return kind === "changed" && code[1] !== ".";
}

/** With no `--`, an operand is a path when it looks like one that exists. */
function checkedOutPaths(options: Options, { dir }: Repo, { guardEnv }: Context): Word[] {
  if (options.afterDashes.length > 0) return options.afterDashes;
  if (options.has("-b", "-B", "--orphan")) return [];
  const listsFiles = (call: Call | undefined): boolean =>
    call !== undefined && (call.program === "find" || /\b(?:diff|ls-files|status)\b/.test(call.source));
  return options.operands.filter(({ text, from }, index) =>
    index > 0 || text === "." || /^:|[*?]/.test(text) || listsFiles(from) ||
    (dir !== undefined && isKnown(text) && guardEnv.exists(absolutePath(text, dir)!))
  );
}

function discarding(
  { top, dir }: Pick<Repo, "top" | "dir">,
  paths: Word[],
  context: Context,
  isLost: (file: AtRiskFile) => boolean,
  reachesInner = false,
): Harm | undefined {
  const { guardEnv } = context;
  // A path that we cannot know may be any.
  const pathspecs = paths.every(({ text }) => isKnown(text)) ? texts(paths) : [];
  const atRisk = top && dir ? atRiskInRepo(top, dir, pathspecs, guardEnv) : undefined;
  if (!atRisk) return UNSEEN;
  const named = (path: string): boolean => pathspecs.some((spec) => absolutePath(spec, dir) === path);
  const covers = (path: string): boolean => paths.length === 0 || isNamed(path, paths, dir!);
  const lost = afterEarlierSteps(atRisk, context, { top: top!, covers })
    .filter((file) => (reachesInner || !file.tree) && isLost(file))
    .filter(({ path, base }) => !(named(path) && guardEnv.isOwnWork(path, base)));
  return lost.length > 0 ? harmOfLosing(lost, guardEnv) : undefined;
}
