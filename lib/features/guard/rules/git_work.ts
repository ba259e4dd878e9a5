// Git commands that throw away work which was never committed.
import { basename, join } from "node:path";
import { type Call, isKnown, texts, type Word } from "../../../shell/model.ts";
import { type Options, readOptions } from "../../../shell/options.ts";
import { absolutePath } from "../../../shell/paths.ts";
import { readGitCall } from "../git_call.ts";
import { gitRule, type Repo } from "../git_rule.ts";
import { fits } from "../patterns.ts";
import type { Context, Harm, Rule } from "../rule.ts";
import { unsaved } from "../saved.ts";
import { type AtRiskFile, atRiskInRepo, describeAtRisk } from "../at_risk.ts";

const STASH_FIRST = "`git stash` them first, or name only files that you changed yourself";
const UNSEEN: Harm = {
  loss: "any uncommitted changes there; git could not be asked",
  instead: "run `git stash -u` there first",
};

export const gitWorkRules: readonly Rule[] = [
  gitRule({
    id: "git.reset-hard",
    subcommands: "reset read-tree checkout-index",
    check: (options, repo, context) =>
      options.has("--hard", "-f", "--force") || (options.has("--reset") && options.has("-u"))
        ? discarding(repo, [], context, isChanged)
        : undefined,
    examples: {
      stop: ["git reset --hard", "git -C src reset HEAD --hard"],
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
      stop: ["git checkout .", "git checkout HEAD -- src", "git checkout '*.ts'", "git switch -f main"],
      pass: ["git checkout main", "git checkout -b src", "git checkout -- README.md", "git checkout $(cat branch)"],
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
    check(options, repo, context) {
      if (options.has("-n", "--dry-run", "-i", "--interactive")) return undefined;
      const spared = texts(options.values("-e", "--exclude"));
      const harm = discarding(
        repo,
        options.operands.length > 0 ? options.operands : [{ text: "." }],
        context,
        ({ kind, path }) =>
          (kind === "untracked" ? !options.has("-X") : kind === "ignored" && options.has("-x", "-X")) &&
          !spared.some((pattern) => fits(pattern, basename(path))),
      );
      return harm && { ...harm, instead: "see `git clean -n`, then remove by name what you made" };
    },
    examples: {
      stop: ["git clean -fd", "git clean -fX"],
      pass: ["git clean -nd", "git clean -fdx dist", "git clean -fX -e .env"],
    },
  }),
  gitRule({
    id: "git.remove-worktree",
    subcommands: "worktree submodule",
    check(options, repo, context) {
      const [verb, ...places] = texts(options.operands);
      if (!["remove", "deinit"].includes(verb ?? "") || !options.has("-f", "--force")) return undefined;
      const { guardEnv } = context;
      const trees = places.map((place) =>
        repo.dir && isKnown(place) ? guardEnv.real(absolutePath(place, repo.dir)!) : undefined
      );
      if (trees.length === 0 || trees.some((tree) => !tree || !guardEnv.exists(join(tree, ".git")))) return UNSEEN;
      const lost = trees.flatMap((tree) => atRiskInRepo(tree!, tree!, [], guardEnv) ?? []).filter(({ kind }) =>
        kind !== "ignored"
      );
      return lost.length > 0
        ? { loss: describeAtRisk(lost, guardEnv), instead: "commit them there, then leave out --force" }
        : undefined;
    },
    examples: {
      stop: ["git worktree remove --force $TREE"],
      pass: ["git worktree remove ../done", "git submodule update --force"],
    },
  }),
];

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
): Harm | undefined {
  const { guardEnv } = context;
  // A path that we cannot know may be any.
  const pathspecs = paths.every(({ text }) => isKnown(text)) ? texts(paths) : [];
  const atRisk = top && dir ? atRiskInRepo(top, dir, pathspecs, guardEnv) : undefined;
  if (!atRisk) return UNSEEN;
  const named = (path: string): boolean => pathspecs.some((spec) => absolutePath(spec, dir) === path);
  const lost = unsaved(atRisk.filter(isLost), context).filter(({ path, base }) =>
    !(named(path) && guardEnv.isOwnWork(path, base))
  );
  return lost.length > 0 ? { loss: describeAtRisk(lost, guardEnv), instead: STASH_FIRST } : undefined;
}
