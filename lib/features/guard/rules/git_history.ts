// Git commands that throw away commits, stashes or the means to find them again.
import { join } from "node:path";
import { type Call, isKnown, shown, texts, UNKNOWN, type Word } from "../../../shell/model.ts";
import type { Options } from "../../../shell/options.ts";
import { oneLine } from "../../../base/printable.ts";
import { count } from "../../../base/wording.ts";
import { stashName } from "../earlier_steps.ts";
import { ASK_THE_USER } from "../own_files.ts";
import { readGitCall } from "../../../shell/git_call.ts";
import { gitRule, type Repo } from "../git_rule.ts";
import type { Context, Harm, Rule } from "../rule.ts";

const MAX_BRANCHES = 40;
const MAX_LOOKED_BACK = 300;
const SHARED_BRANCH =
  /^(?:refs\/heads\/)?(?:main|master|trunk|develop|dev|staging|prod(?:uction)?|release(?:[/-].*)?)$/;
const PUSH_VALUED = "-o --push-option --repo --receive-pack";

export const gitHistoryRules: readonly Rule[] = [
  gitRule({
    id: "git.stash-drop",
    subcommands: "stash",
    check(options, repo, context) {
      const [verb, which = "stash@{0}"] = texts(options.operands);
      if (verb !== "clear" && verb !== "drop") return undefined;
      const before = context.earlier.filter((call) => call.program === "git").map(readGitCall)
        .filter(({ subcommand }) => subcommand === "stash").map((call) =>
          call.options("-m").operands[0]?.text ?? "push"
        );
      // After `apply;` it would be dropped even if that had failed.
      const isApplied = before.length === 0
        ? isInTree(stashName(which), repo, context)
        : before.at(-1) === "apply" && /stash +apply[^;\n|]*&&/.test(context.text);
      if (verb === "drop" && isApplied) return undefined;
      const stashes = repo.ask("rev-list", "--walk-reflogs", "--ignore-missing", "refs/stash", "--");
      if (stashes?.length === 0 && !before.includes("push")) return undefined;
      const loss = verb === "clear" && stashes?.length ? count(stashes.length, "stash", "stashes") : "stashed changes";
      return { loss, instead: "leave the stash, or `git stash pop` it" };
    },
    examples: {
      stop: ["git stash clear", "git stash drop", "git stash apply; git stash drop"],
      pass: ["git stash list", "git stash apply && git stash drop"],
    },
  }),
  gitRule({
    id: "git.delete-branch",
    subcommands: "branch update-ref",
    check(options, repo, { earlier }, call) {
      const forced = options.has("-D") ||
        (options.has("-d", "--delete") &&
          (options.has("-f", "--force") || readGitCall(call).subcommand === "update-ref"));
      if (!forced || options.has("-r", "--remotes")) return undefined;
      const merged = options.operands.filter(({ from }) => !(from && /--merged/.test(sourceOfChain(from))));
      const names = merged.flatMap((word) => branchesBehind(word, earlier, repo) ?? word.text)
        .map((name) => name.replace(/^refs\/heads\//, ""));
      return names.filter((name) => !isNewAndEmpty(name, earlier) && !isAbsent(name, earlier, repo)).map((name) =>
        lostCommits(name, repo, names)
      )
        .find(Boolean);
    },
    examples: {
      stop: [
        "git branch -D unmerged",
        "git switch -c a && git commit -am a && git switch - && git branch -D a",
        "git branch | xargs git branch -D",
      ],
      pass: [
        "git branch -d unmerged",
        "git branch -D main",
        "git branch -D absent",
        "git checkout -b probe && npm test; git checkout - && git branch -D probe",
        "git branch --merged | grep -v main | xargs git branch -D",
      ],
    },
  }),
  gitRule({
    id: "git.drop-commits",
    subcommands: "reset",
    check(options, repo) {
      const [target] = texts(options.operands);
      if (!options.has("--hard") || !target || !isKnown(target) || target.startsWith("-")) return undefined;
      const [branch = "HEAD"] = repo.ask("symbolic-ref", "--short", "HEAD") ?? [];
      const lost = repo.ask(
        "rev-list",
        "HEAD",
        "--not",
        target,
        `--exclude=${branch}`,
        "--branches",
        "--remotes",
        "--tags",
        "--",
      );
      if (!lost?.length) return undefined;
      return {
        loss: `${count(lost.length, "commit")} that no other branch has`,
        instead: "use `git reset --soft` or `git revert`, or make a branch first",
      };
    },
    examples: { stop: ["git reset --hard HEAD~1"], pass: ["git reset --soft HEAD~1"] },
  }),
  gitRule({
    id: "git.force-push",
    subcommands: "push",
    valued: PUSH_VALUED,
    reachesOut: true,
    check(options, repo) {
      if (options.has("-n", "--dry-run")) return undefined;
      const refspecs = texts(options.operands.slice(1));
      if (options.has("--mirror", "--prune")) {
        return { loss: "remote branches that are not here", instead: "push branches by name" };
      }
      const blind = options.has("-f", "--force") || refspecs.some((spec) => spec.startsWith("+"));
      if (!blind && !options.has("--force-with-lease")) return undefined;
      const branches = pushedBranches(refspecs, options, repo);
      const shared = branches.find((name) => SHARED_BRANCH.test(name));
      if (!blind && !shared) return undefined;
      return {
        loss: `commits on the remote's ${oneLine(shown(shared ?? branches[0] ?? "branch"), 60)} that are not here`,
        instead: shared ? "push a new commit, or push to a branch of your own" : "use --force-with-lease",
      };
    },
    examples: {
      stop: ["git push -f", "git push origin +main", "git push --force-with-lease origin HEAD:main"],
      pass: ["git push -u origin HEAD", "git push --force-with-lease", "git push -fn"],
    },
  }),
  gitRule({
    id: "git.delete-remote",
    subcommands: "push",
    valued: PUSH_VALUED,
    reachesOut: true,
    check(options, repo) {
      const [remote, ...refspecs] = texts(options.operands);
      const names = options.has("-d", "--delete")
        ? refspecs
        : refspecs.filter((spec) => spec.startsWith(":")).map((spec) => spec.slice(1));
      const lost = options.has("-n", "--dry-run") ? undefined : names.find((name) =>
        SHARED_BRANCH.test(name) ||
        (repo.ask(
              "rev-list",
              "-1",
              `refs/remotes/${remote}/${name}`,
              "--not",
              `--exclude=${remote}/${name}`,
              "--remotes",
              "--",
            )?.length !== 0 && !wasSquashed(`refs/remotes/${remote}/${name}`, remoteTrunks(remote!, repo), repo))
      );
      return lost === undefined
        ? undefined
        : { loss: `${oneLine(shown(lost), 60)} on the remote`, instead: "merge it first, or leave it" };
    },
    examples: { stop: ["git push origin :main", "git push -d origin other"], pass: ["git push origin a:b"] },
  }),
  gitRule({
    id: "git.rewrite-history",
    subcommands: "filter-branch filter-repo lfs",
    check: (options, _repo, _context, call) =>
      options.has("--analyze", "--dry-run", "--version", "--no-rewrite") ||
        (readGitCall(call).subcommand === "lfs" &&
          !/^migrate (?:import|export)\b/.test(texts(options.operands).join(" ")))
        ? undefined
        : { loss: "the history as it is now", instead: "do it in a fresh clone in a temp folder" },
    examples: {
      stop: ["git filter-branch --tree-filter x", "git lfs migrate import --everything"],
      pass: ["git filter-repo --analyze", "git lfs migrate info", "git lfs pull"],
    },
  }),
  {
    id: "git.history-cleaner",
    programs: "bfg java git-filter-repo",
    check({ program, args, cwd }, { guardEnv }) {
      const words = texts(args);
      const isCleaner = program !== "java" || words.some((text) => /(?:^|\/)bfg[\d.-]*\.jar$/.test(text));
      const rewrites = words.some((text) => /^(?:--(?:strip|delete|replace|path|invert|force)|-[bBD]$)/.test(text));
      return isCleaner && rewrites && !words.includes("--dry-run") &&
          !(cwd && guardEnv.zone(guardEnv.real(cwd)) === "scratch")
        ? { loss: "the history as it is now", instead: "do it in a fresh clone in a temp folder" }
        : undefined;
    },
    examples: {
      stop: ["bfg --delete-files id_rsa", "java -jar bfg.jar --strip-blobs-bigger-than 1M"],
      pass: ["bfg --version", "java -jar app.jar --force"],
    },
  },
  gitRule({
    id: "git.expire",
    subcommands: "reflog gc prune",
    check(options, _repo, _context, call) {
      const { subcommand } = readGitCall(call);
      const expires = subcommand === "gc"
        ? ["now", "all"].includes(options.value("--prune")?.text ?? "")
        : subcommand === "prune" || ["expire", "delete", "drop"].includes(options.operands[0]?.text ?? "");
      if (!expires || options.has("-n", "--dry-run")) return undefined;
      return {
        loss: "the means to recover dropped commits and stashes",
        instead: "let a plain `git gc` do it in time",
      };
    },
    examples: {
      stop: ["git reflog expire --all", "git gc --prune=now"],
      pass: ["git reflog", "git gc", "git prune -n"],
    },
  }),
  gitRule({
    id: "git.global-config",
    subcommands: "config",
    reachesOut: true,
    check(options, _repo, _context, call) {
      const [first, second] = texts(options.operands);
      const reads = options.has("--get", "--get-all", "--get-regexp", "-l", "--list") || first === "get";
      const writes = options.has("--unset", "--unset-all", "--remove-section") || (second !== undefined && !reads);
      if (!options.has("--global", "--system") || !writes || call.place !== "local") return undefined;
      return {
        loss: "the user's own git settings, for every repo",
        instead: `set it for this repo or with \`git -c\`, or ${ASK_THE_USER}`,
      };
    },
    examples: {
      stop: ["git config --global user.name x"],
      pass: ["git config --global user.name", "git config user.name x"],
    },
  }),
];

/** A branch that the same line has made, and has committed nothing to. */
function isNewAndEmpty(branch: string, earlier: readonly Call[]): boolean {
  const steps = earlier.filter(({ program }) => program === "git").map(readGitCall);
  const made = steps.findLastIndex(({ subcommand, options }) => {
    const given = options("-b -c");
    return subcommand === "fetch"
      ? given.operands.some(({ text }) => text.endsWith(`:${branch}`))
      : subcommand === "branch"
      ? !given.has("-D", "-d", "-m", "-M") && given.operands[0]?.text === branch
      : given.value("-b", "-c")?.text === branch;
  });
  return made >= 0 && !steps.slice(made).some(({ subcommand }) => subcommand === "commit");
}

/** `update-ref` takes other refs too, which this does not look for. */
function isAbsent(branch: string, earlier: readonly Call[], { ask }: Repo): boolean {
  return isKnown(branch) && !/^(?:refs\/|HEAD$)/.test(branch) &&
    !earlier.some(({ args }) => args.some(({ text }) => text.includes(branch))) &&
    ask("for-each-ref", `refs/heads/${branch}`)?.length === 0;
}

function sourceOfChain(call: Call): string {
  return call.stdin?.from ? `${sourceOfChain(call.stdin.from)} | ${call.source}` : call.source;
}

/** The branches that a pipeline may pick from git's own list of them. */
function branchesBehind({ text, from }: Word, earlier: readonly Call[], { ask }: Repo): string[] | undefined {
  const chain = text === UNKNOWN && from ? sourceOfChain(from) : "";
  if (!/^git (?:branch|for-each-ref)\b/.test(chain)) return undefined;
  const onlyGone = /\| e?grep (?:-[EF] )?(['"]?)[\\[: ]*gone[\\\]]*\1 \|/.test(`${chain} |`);
  const steps = earlier.filter(({ program }) => program === "git").map(({ source }) => source).join("\n");
  const [mayPrune, maySwitch] = [/\b(?:fetch|pull|prune)\b/.test(steps), /\b(?:checkout|switch)\b/.test(steps)];
  // Git refuses to delete the branch that it is on.
  const branches = ask(
    "for-each-ref",
    "--format=%(HEAD) %(refname:lstrip=2) %(upstream) %(upstream:track)",
    "refs/heads",
  )
    ?.filter((line) => maySwitch || line[0] !== "*").map((line) => line.slice(2).split(" "))
    .filter(([, upstream, track]) => !onlyGone || (mayPrune ? upstream : track === "[gone]")).map(([name]) => name!);
  return branches && branches.length <= MAX_BRANCHES ? branches : undefined;
}

/** Branches that go together cannot keep each other's commits. */
function lostCommits(branch: string, repo: Repo, going: readonly string[]): Harm | undefined {
  const lost = isKnown(branch)
    ? repo.ask(
      "rev-list",
      `refs/heads/${branch}`,
      "--not",
      ...going.map((name) => `--exclude=${name}`),
      "--branches",
      "--remotes",
      "--tags",
      "--",
    )
    : undefined;
  if (lost?.length === 0) return undefined;
  if (lost && wasSquashed(`refs/heads/${branch}`, ["HEAD", ...remoteTrunks("origin", repo)], repo)) return undefined;
  const commits = lost ? count(lost.length, "commit") : "any commits";
  return {
    loss: `${commits} that only ${oneLine(shown(branch), 60)} has`,
    instead: "use `git branch -d`, which deletes only what is merged",
  };
}

/** After a squash or a rebase the commits differ, but a trunk has their files as `tip` left them, or made their changes. */
function wasSquashed(tip: string, trunks: readonly string[], { ask }: Repo): boolean {
  const filesSince = (from: string): string[] | undefined => ask("diff-tree", "-r", "--name-only", from, tip, "--");
  return trunks.some((trunk) => {
    const [fork] = ask("merge-base", trunk, tip) ?? [];
    const changed = new Set(fork ? filesSince(fork) : []);
    if (changed.size === 0) return false;
    if (filesSince(trunk)?.some((name) => changed.has(name)) === false) return true;
    if (ask("rev-list", "-1", "--cherry-pick", "--right-only", `${trunk}...${tip}`, "--")?.length === 0) return true;
    const changesOf = (from: string, to: string): string | undefined =>
      ask("diff-tree", "-r", "-p", "-U0", "--no-textconv", from, to, "--")
        ?.filter((line, at, all) => !/^(?:@@|index )/.test(line) || all[at + 1]?.startsWith("Binary")).join("\n");
    const wanted = changesOf(fork!, tip);
    // Only a commit that changed the same files is worth a look at its lines.
    const log = ask(
      "log",
      "--format=/%H",
      "--name-only",
      "--no-renames",
      `-${MAX_LOOKED_BACK}`,
      `${fork}..${trunk}`,
      "--",
    );
    const commits = (log ?? []).join("\n").split(/^\//m).map((entry) => entry.trim().split("\n"));
    return wanted !== undefined &&
      commits.some(([id, ...names]) =>
        names.length === changed.size && names.every((name) => changed.has(name)) && changesOf(`${id}^`, id!) === wanted
      );
  });
}

function remoteTrunks(remote: string, { ask }: Repo): string[] {
  const names = ["main", "master", "trunk", "develop"].map((name) => `refs/remotes/${remote}/${name}`);
  return ask("for-each-ref", "--format=%(refname)", ...names) ?? [];
}

function pushedBranches(refspecs: string[], options: Options, repo: Repo): string[] {
  if (options.has("--all", "--branches")) {
    return repo.ask("for-each-ref", "--format=%(refname:short)", "refs/heads") ?? ["main"];
  }
  return (refspecs.length > 0 ? refspecs : ["HEAD"]).map((spec) => spec.replace(/^\+|^.*:/g, ""))
    .map((name) => name === "HEAD" || name === "@" ? repo.ask("symbolic-ref", "--short", "HEAD")?.[0] ?? name : name);
}

/** Whether the work tree has every line that the stash adds, as after a `git stash pop` whose conflicts were kept. */
function isInTree(stash: string, { ask, top }: Repo, { guardEnv }: Context): boolean {
  if (!top || !/^stash@\{\d+\}$/.test(stash)) return false;
  const diff = (...trees: string[]): string[] | undefined =>
    ask(
      "-c",
      "core.quotePath=false",
      "diff-tree",
      "-r",
      "-p",
      "-U0",
      "--root",
      "--no-commit-id",
      "--no-textconv",
      ...trees,
      "--",
    );
  const untracked = ask("rev-parse", "-q", "--verify", `${stash}^3`) ? diff(`${stash}^3`) : [];
  const tracked = diff(`${stash}^`, stash);
  if (!tracked || !untracked) return false;
  return [...tracked, ...untracked].join("\n").split(/^diff --git .*\n/m).slice(1).every((patch) => {
    const [head, ...hunks] = patch.split(/^@@.*/m) as [string, ...string[]];
    const name = [...head.matchAll(/^(?:\+\+\+ b|--- a)\/(.*?)\t?$/gm)].at(-1)?.[1];
    if (!name) return !/^Binary |^(?:\+\+\+|---) "/m.test(head);
    const present = new Set(guardEnv.read(join(top, name))?.split("\n").map((line) => line.trim()));
    const marked = (mark: string): string[] =>
      hunks.join("").split("\n").filter((line) => line[0] === mark).map((line) => line.slice(1).trim());
    const isPresent = (line: string): boolean => present.has(line);
    return marked("+").length > 0 ? marked("+").every(isPresent) : !marked("-").every(isPresent);
  });
}
