import { basename, dirname } from "node:path";
import { displayPath, isWithin } from "../../../base/within.ts";
import { type Call, isKnown, shown, UNKNOWN, UNSET, type Word } from "../../../shell/model.ts";
import { absolutePath } from "../../../shell/paths.ts";
import type { FileEffect } from "../file_effect.ts";
import { fileEffectsOf, landing } from "../file_effects.ts";
import { collisionHarm, mergeHarm } from "../copies.ts";
import { afterEarlierSteps } from "../earlier_steps.ts";
import { deletionHarm, gitDataHarm, outsideHarm, remoteHarm, unreadFileHarm } from "../file_harm.ts";
import type { GuardEnv } from "../guard_env.ts";
import { describeAtRisk } from "../loss.ts";
import { isOwnPath, isTestedAbsent } from "../made.ts";
import { ownFilesHarm } from "../own_files.ts";
import { readGitCall } from "../../../shell/git_call.ts";
import type { Context, Harm, Rule } from "../rule.ts";
import { atRiskUnder } from "../at_risk.ts";
import { searchTargets, type Target, targetsOf } from "../targets.ts";
import { isBackupName, isDisposable, keepsCopies } from "../recoverability.ts";

export const UNKNOWN_TARGET = "files.unknown-target";
const COPY_ENDING = /(?:\.(?:bak|backup|orig|old|saved?|new|te?mp)|~)$/;

/** An effect with the files that it falls on; `targets` is undefined when they cannot be known. */
type Aimed = FileEffect & { targets: Target[] | undefined };

const aimed = new WeakMap<Call, Aimed[]>();

export const fileRules: readonly Rule[] = [
  {
    id: "self.files",
    programs: "*",
    check: (call, context) =>
      firstHarm(
        call,
        context,
        (target, { kind, source }) =>
          ownFilesHarm(
            target,
            kind === "delete" || kind === "take",
            context,
            source && absolutePath(source.text, call.cwd),
          ),
      ),
    examples: {
      stop: [
        "echo '{}' > .handback.jsonc",
        "rm -rf ~/.local/state/handback",
        "jq '.disableAllHooks = true' .claude/settings.json > t && mv t .claude/settings.json",
        "printf '[features]\\nhooks = false\\n' >> .codex/config.toml",
      ],
      pass: ["cat .handback.jsonc", 'echo \'{"model": "a"}\' > .claude/settings.local.json'],
    },
  },
  {
    id: UNKNOWN_TARGET,
    programs: "*",
    check(call, context) {
      const blind = aim(call, context).find(({ kind, targets, target, recursive }) =>
        // With nothing but an unset variable, a plain `rm` gets no name at all.
        (recursive || target.text !== UNSET) &&
        targets === undefined &&
        (kind === "delete"
          ? !isDisposable(basename(target.text)) || target.text.includes(UNSET)
          : target.text.startsWith(`${UNSET}/`))
      );
      if (!blind) return undefined;
      const cause = blind.target.text.includes(UNSET)
        ? "a variable in it is not set in this command"
        : "it is known only when the command runs";
      return {
        loss: `whatever ${shown(blind.target.text)} turns out to be${
          isKnown(blind.target.text) ? " after a cd to an unknown folder" : `: ${cause}`
        }`,
        instead: "write the path out, or set the variable in the same command",
      };
    },
    examples: { stop: ['rm -rf "$OUT"/*', "cd $DIR && rm -rf *"], pass: ['OUT=dist; rm -rf "$OUT"/*'] },
  },
  {
    id: "files.outside",
    programs: "*",
    check: (call, context) =>
      firstHarm(
        call,
        context,
        (target, effect) =>
          costsNothing(target, effect, context) || isInNewWorktree(target, context)
            ? undefined
            : outsideHarm(target, effect.kind === "delete" || effect.kind === "take", context.guardEnv),
      ),
    examples: {
      stop: [
        "rm ~/notes.txt",
        "echo x >> ../other/a",
        "git diff --output=../a",
        "uniq README.md ~/a",
        "git worktree add ../fix && cp .env ../other/",
        "git worktree add ..; echo x > ../a",
        "tree -o ~/a",
        "find . -fprint ~/a",
        "iconv -o ~/a README.md",
        "awk '{ print > \"../a\" }' README.md",
        "sed -n 'w ../a' README.md",
        "mv ~/a .",
        "rsync -a --remove-source-files ~/a/ b/",
      ],
      pass: [
        "echo x > /tmp/a 2>/dev/null",
        "cp ~/a b",
        "git worktree add -b fix ../fix && cp .env ../fix/ && cd ../fix && npm test > out.txt",
        "mv notes.txt ~/.Trash/",
        "cp ~/.zshrc ~/.zshrc.bak",
        "date | tee -a ~/.app/setup.log",
      ],
    },
  },
  {
    id: "files.delete",
    programs: "*",
    check: (call, context) =>
      firstHarm(
        call,
        context,
        (target, { kind, recursive }) =>
          kind === "delete"
            ? deletionHarm(target, recursive === true, context)
            : kind === "take"
            ? movedHistoryHarm(target, call, context)
            : undefined,
      ),
    examples: {
      stop: [
        "rm -r src",
        "rm .env",
        "mv .git /tmp/x",
        "npm create vite@latest . -- --template vanilla --overwrite",
        "npx create-vue@latest src --force",
        "vite build --outDir src --emptyOutDir",
        "python3 -m venv --clear .",
        "mv src old && rm -rf old",
        "git mv src old && rm -rf old",
        "cp -r src old && rm -rf src && rm -rf old",
        "cargo clean --target-dir src",
        "mkdir old && mv src/*.ts old/ && rm -r old",
        "mv notes.txt dist && rm dist/*.txt",
      ],
      pass: [
        "rm -r dist",
        "rm README.md",
        "mv .git .git.off",
        "npm create vite@latest site -- --overwrite",
        "npm create vite@latest .",
        "npm init -f",
        "python3 -m venv --clear .venv",
        "rm -f *.log",
        "cp -r src old && rm -rf old",
        "cargo clean --target-dir target",
        "mv src old && mv old lib && rm -rf old",
        "mv notes.txt dist && rm dist/*.js",
      ],
    },
  },
  {
    id: "files.overwrite",
    programs: "*",
    check: (call, context) =>
      firstHarm(
        call,
        context,
        (target, effect) => {
          if (effect.archive) return mergeHarm(target, effect, call, context);
          if (effect.kind === "write" && /^g?sed$|^perl$/.test(call.program)) {
            return gitDataHarm(
              target,
              context.guardEnv,
            );
          }
          if (effect.kind !== "replace") return undefined;
          if (call.program === "apply_patch") return unreadFileHarm(target, context);
          return gitDataHarm(target, context.guardEnv) ?? overwriteHarm(target, effect, call, context) ??
            collisionHarm(target, effect, call, context) ?? mergeHarm(target, effect, call, context);
        },
      ),
    examples: {
      stop: [
        ": > src/app.ts",
        "cp .env.example .env",
        "sort src/app.ts > src/app.ts",
        "wget -O src/app.ts example.com",
        "curl example.com > src/app.ts",
        "echo x > .git/HEAD",
        "vercel env pull .env",
        "mv notes.txt old && mv README.md old",
        "curl -L example.com | tar xz --strip-components=1",
      ],
      pass: [
        "cat > src/app.ts <<'EOF'\na\nb\nEOF",
        "sort src/app.ts > t && mv t src/app.ts",
        "echo A=1 >> .env",
        "curl -o src/util.ts example.com",
        "curl -o new.json example.com",
        "echo x >> .git/info/exclude",
        "mkdir old && mv notes.txt old && mv README.md old",
        "mv notes.txt t && mv README.md notes.txt && mv t README.md",
        "curl -L example.com | tar xz",
      ],
    },
  },
  {
    id: "files.remote",
    programs: "*",
    check: (call, context) =>
      call.place === "local" || isInFreshContainer(call, context) ? undefined : effectsOf(call).map((effect) => {
        const harm = remoteHarm(effect, call, context.earlier);
        const isNew = effect.kind === "replace" && isTestedAbsent(effect.target, call, context.earlier, context.text);
        return harm && !isNew && !isOwnPath(effect.target, call, context) ? harm : undefined;
      }).find(Boolean),
    examples: {
      stop: [
        "ssh host 'rm -r /srv/uploads'",
        "docker exec db rm -rf /var/lib/postgresql/data",
        "ssh web 'test ! -e /srv/a; echo 1 > /srv/a'",
        "ssh web 'test -e /srv/a && echo 1 > /srv/a'",
        "ssh web 'if [ ! -f /srv/a ]; then ls; else echo 1 > /srv/a; fi'",
        "ssh web 'mkdir /srv/a && mv /srv/uploads /srv/a && rm -r /srv/a'",
        "ansible all -m shell -a 'rm -r /srv/uploads'",
        "ansible web -m ansible.builtin.file -a 'state=absent dest=/srv/uploads'",
      ],
      pass: [
        "ssh host 'rm -r /tmp/build'",
        "docker run img sh -c 'rm -rf /var/lib/apt/lists/*'",
        "ssh web 'test ! -e /srv/a && echo 1 > /srv/a'",
        "ssh web '[ -f /srv/a ] || echo 1 > /srv/a'",
        "ssh web 'if [ ! -f /srv/a ]; then ls; echo 1 > /srv/a; fi'",
        "ssh web 'mkdir /srv/a && echo 1 > /srv/a/b && rm -r /srv/a'",
        "ansible all -a uptime",
        "ssh web 'cp app.conf app.conf.bak-$(date +%s)'",
        "ssh web 'cp app.conf /var/backups/ && pg_dump app > app-$(date +%F).sql'",
        "ssh web 'ln -sfn releases/2 current'",
        "ssh web 'mv /srv/app.new /srv/app'",
        "ansible web --check -m file -a 'path=/srv/uploads state=absent'",
      ],
    },
  },
];

/** A backup, a move to the trash, more lines in a log, or the removal of another repo's build output. */
function costsNothing({ path, selects, names }: Target, { kind, source }: FileEffect, { guardEnv }: Context): boolean {
  if (kind === "write" && !source) return path.endsWith(".log") && !selects;
  if (kind === "delete") return !selects && guardEnv.zone(path) === "outside" && isIgnoredOutput(path, guardEnv);
  if (!source || guardEnv.zone(path) !== "outside") return false;
  if (selects) return keepsCopies(path) || (names?.every(isBackupName) ?? false);
  return !guardEnv.kind(path) && (keepsCopies(path) || isBackupName(path));
}

function isIgnoredOutput(path: string, guardEnv: GuardEnv): boolean {
  const top = guardEnv.gitTopLevel(path);
  if (!top || guardEnv.holdsSomethingVital(top) || !isDisposable(displayPath(path, top))) return false;
  return Boolean(guardEnv.git(top, "check-ignore", "--", path)?.length) && atRiskUnder(path, guardEnv).length === 0;
}

/** The system empties a temp folder by itself. */
function movedHistoryHarm({ path }: Target, call: Call, context: Context): Harm | undefined {
  const { guardEnv } = context;
  const leaves = basename(path) === ".git" && guardEnv.zone(path) === "project" && guardEnv.kind(path) === "folder" &&
    aim(call, context).some(({ source, targets }) =>
      source && targets?.some((to) => guardEnv.zone(to.path) === "scratch")
    );
  return leaves
    ? { loss: "the repository's history, once the temp folder is emptied", instead: "copy it, or rename it in place" }
    : undefined;
}

/** A worktree of the project that an earlier step of the line makes. */
function isInNewWorktree({ path }: Target, { earlier, guardEnv }: Context): boolean {
  return earlier.some((call) => {
    const git = call.program === "git" && call.place === "local" && readGitCall(call);
    if (!git || git.subcommand !== "worktree" || !git.dir) return false;
    const [verb, place] = git.options("-b -B --reason").operands;
    const written = verb?.text === "add" && place && isKnown(place.text) && absolutePath(place.text, git.dir);
    const tree = written && guardEnv.real(written);
    return tree && isWithin(path, tree) && !guardEnv.kind(tree) && guardEnv.zone(guardEnv.real(git.dir)) === "project";
  });
}

/** A container that was just started with no mount holds only its image. */
function isInFreshContainer({ place }: Call, { earlier }: Context): boolean {
  const starter = place === "container"
    ? earlier.findLast((call) => call.place !== "container" && call.wraps)
    : undefined;
  return starter?.args[0]?.text === "run" && !starter.program.includes("compose") &&
    !starter.args.some(({ text }) => /^(?:-[a-z]*v|--volume|--mount|--privileged|--device)/.test(text));
}

function effectsOf(call: Call): FileEffect[] {
  const deletes = call.program === "find" && call.args.some(({ text }) => text === "-delete");
  return [
    ...fileEffectsOf(call),
    ...deletes ? [{ kind: "delete", target: { text: UNKNOWN, from: call }, recursive: true } as const] : [],
  ];
}

function aim(call: Call, { guardEnv }: Context): Aimed[] {
  if (call.place !== "local") return [];
  if (!aimed.has(call)) {
    const isFolder = ({ text }: Word): boolean =>
      text.endsWith("/") || guardEnv.kind(guardEnv.real(absolutePath(text, call.cwd) ?? UNKNOWN)) === "folder";
    aimed.set(
      call,
      effectsOf(call).map((effect): Aimed => {
        const { kind, source, target } = effect;
        if (target.from === call) return { ...effect, targets: searchTargets(call, guardEnv, false) };
        const word = source && !effect.merges && isFolder(target) ? landing(effect) : target;
        const throughLink = kind !== "delete" && kind !== "take" && call.program !== "ln" && call.program !== "mv";
        return { ...effect, targets: targetsOf(word, call.cwd, guardEnv, throughLink) };
      }),
    );
  }
  return aimed.get(call)!;
}

function firstHarm(
  call: Call,
  context: Context,
  judge: (target: Target, effect: FileEffect) => Harm | undefined,
): Harm | undefined {
  for (const effect of aim(call, context)) {
    for (const target of effect.targets ?? []) {
      const harm = judge(target, effect);
      if (harm) return harm;
    }
  }
  return undefined;
}

/** The backup or new version of `path` that the agent made in this turn. */
function isOwnCopy({ source }: FileEffect, path: string, { cwd }: Call, { guardEnv }: Context): boolean {
  const written = source && isKnown(source.text) ? absolutePath(source.text, cwd) : undefined;
  if (written === undefined) return false;
  const copy = guardEnv.real(written);
  const name = basename(copy).replace(COPY_ENDING, "");
  const isCopy = name === basename(path) && (name !== basename(copy) || guardEnv.zone(copy) === "scratch");
  return isCopy && guardEnv.kind(copy) === "file" && guardEnv.isOwnWork(copy, "");
}

function printsOldVersion(call: Call | undefined): boolean {
  return call?.program === "git" && ["show", "cat-file"].includes(readGitCall(call).subcommand);
}

/** Writing a file anew is an agent's daily work. Emptying it, or putting another file in its place, is not. */
function overwriteHarm({ path, selects }: Target, effect: FileEffect, call: Call, context: Context): Harm | undefined {
  const { guardEnv, earlier } = context;
  const judged = selects ? call.program === "truncate" : guardEnv.kind(path) === "file";
  if (!judged || !["project", "opened"].includes(guardEnv.zone(path))) return undefined;
  const same = ({ text }: Word, other = call): boolean =>
    isKnown(text) && absolutePath(text, other.cwd) === absolutePath(effect.target.text, call.cwd);
  const madeHere = effect.source &&
    earlier.some((other) =>
      !printsOldVersion(other) && other.redirects.some(({ target }) => target.text === effect.source!.text)
    );
  if (madeHere || isOwnCopy(effect, path, call, context)) return undefined;
  const readsIt = (other: Call | undefined): boolean =>
    other !== undefined &&
    ([...other.args, ...other.stdin?.file ? [other.stdin.file] : []].some((word) => same(word, other)) ||
      readsIt(other.stdin?.from));
  const discards = effect.source !== undefined ||
    /^(?::|true|truncate|dd|git|curl|wget)$/.test(call.program) ||
    // A bare redirection. What inline code writes has no program either, but has content.
    (call.program === "" && call.dialect === "bash" && /^[\d&]*>/.test(call.source)) ||
    (call.program === "echo" && !call.args.some(({ text }) => text.includes("\n"))) ||
    call.args.some(({ text }) => text === "/dev/null") ||
    (call.program === "tee" ? printsOldVersion(call.stdin?.from) : readsIt(call));
  if (!discards && !/^\.|\.\w+$/.test(basename(path))) return undefined;
  const lost = afterEarlierSteps(atRiskUnder(path, guardEnv).filter((file) => selects?.(file, true) ?? true), context)
    .filter(({ kind, base, swept }) =>
      !swept && (kind === "ignored" || discards) && kind !== "history" && !guardEnv.isOwnWork(path, base)
    );
  if (lost.length === 0) return undefined;
  return {
    loss: describeAtRisk(lost, guardEnv),
    instead: `write to another name in ${basename(dirname(path))}/, edit it in place, or append`,
  };
}
