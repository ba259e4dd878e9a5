// The commands here are data for the parser. None is ever run.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { relative } from "node:path";
import { recogniseTestRun } from "../../lib/features/proof/runs/recognise.ts";
import { localShellEnv } from "../../lib/shell/local_env.ts";
import { parseCommand } from "../../lib/shell/parse.ts";
import { localDisk } from "../../lib/base/local_disk.ts";
import { commandFootprint } from "../../lib/workspace/command_footprint.ts";
import { isWindows, Sandbox } from "../support/sandbox.ts";

const scripts = {
  build: "node build.js",
  lint: "eslint .",
  check: "npm run lint && tsc --noEmit",
  "lint:all": "eslint --fix .",
  tidy: "node tidy.js",
  loop: "npm run loop",
  test: "node --test",
};

/** Each case is a command and its kind, followed by its targets, with a move as `from>to`. */
function assertFootprints(cases, dialect = "bash") {
  using box = new Sandbox();
  for (const name of ["a.txt", "b.txt", ".c.txt", "src/x.js", "src/y.js", "lib/z.js"]) box.write(name, "1\n");
  box.write("package.json", JSON.stringify({ scripts }));
  fs.symlinkSync("a.txt", box.path("link"));
  const shellEnv = localShellEnv(box.env);
  const name = (path) => relative(box.project, path);
  const summaryOf = (command) => {
    const script = parseCommand(command, dialect, shellEnv, box.project);
    const run = recogniseTestRun(script, shellEnv, []);
    const found = commandFootprint(script, run && !run.tentative ? run.runners : [], shellEnv, localDisk, box.project);
    const { kind = "none", paths = [], moves = [] } = found ?? {};
    const others = paths.filter((path) => !moves.some(({ from, to }) => path === from || path === to));
    return [kind, ...moves.map(({ from, to }) => `${name(from)}>${name(to)}`), ...others.map(name)].join(" ");
  };
  assert.deepEqual(Object.fromEntries(Object.keys(cases).map((command) => [command, summaryOf(command)])), cases);
}

const test = (title, cases, dialect) => Deno.test(title, { ignore: isWindows }, () => assertFootprints(cases, dialect));
const all = (kind, ...commands) => Object.fromEntries(commands.map((command) => [command, kind]));

test("a command whose targets are all known names just those", {
  "rm -f *.txt": "named a.txt b.txt",
  "cd src && rm -r ../lib x.js": "named lib src/x.js",
  "rm link": "named link",
  "echo hi > link 2>/dev/null": "named a.txt",
  "cat a.txt | tee -a b.txt": "named b.txt",
  "sed -i 's/token/x/' src/*.js": "named src/x.js src/y.js",
  "sed -E -i.bak -e s/a/b/ a.txt": "named a.txt a.txt.bak",
  "sed -i '' s/a/b/ a.txt": "named a.txt",
  "perl -pi -e 's/a/b/g' a.txt": "named a.txt",
  "chmod -x a.txt": "named a.txt",
  "cp a.txt src": "named src/a.txt",
  "cp -r lib/. src": "named src/z.js",
  "cp -r lib new": "named new",
  "git checkout -- a.txt": "named a.txt",
  "git checkout main a.txt": "named a.txt",
  "git -C src restore x.js": "named src/x.js",
});

test("a move has both of its ends", {
  "mv src source": "named src>source",
  "mv src lib": "named src>lib/src",
  "mv -t lib *.txt": "named a.txt>lib/a.txt b.txt>lib/b.txt",
  "mkdir -p new/in && mv a.txt new/in": "named a.txt>new/in/a.txt",
  "rm -r lib; mv src lib": "named src>lib",
  "git mv a.txt src/": "named a.txt>src/a.txt",
  "rename .js .ts src/*.js": "named src/x.js>src/x.ts src/y.js>src/y.ts",
  "rename 's/\\.txt$/.md/' a.txt": "named a.txt>a.md",
});

test("the strongest step gives the kind, and the targets stay", {
  "npm test && rm a.txt": "bystander a.txt",
  "git pull && npm run build > out.txt": "checkout out.txt",
  "git pull; node fix.js; mv a.txt c.txt": "shell a.txt>c.txt",
  "rm a.txt $(cat list)": "shell a.txt",
  ...all("bystander", "npm run build", "make -j4", "npx tsc", "cargo build", "npm test", "git commit -am x"),
  ...all("checkout", "git pull --rebase", "git switch -c x", "git checkout main", "git merge x", "gh pr checkout 1"),
});

test(
  "a program that may write any file is never taken for less",
  all(
    "shell",
    ...["node x.js", "./build.sh", "npm run tidy", "npm run loop", "npm install", "npm run lint -- --fix"],
    ...["npm run lint:all", "ruff check --fix", "cargo fmt", "npx prettier -w .", "rubocop -A", "chmod -R 600 src"],
    ...["git checkout .", "git checkout -f main", "git reset --hard", "git stash", "git clean -fd", "git revert HEAD"],
    ...[
      "find . -name '*.js' -delete",
      "ls | xargs rm",
      "rm src/**/*.js",
      "git restore '*.js'",
      "rename 'y/a/b/' a.txt",
    ],
    'for f in *.txt; do mv "$f" "${f%.txt}.md"; done',
  ),
);

test(
  "what only reads, watches or checks writes nothing",
  all(
    "none",
    ...["tail -f log", "sleep 9", "gh run watch 1", "docker compose logs -f", "kubectl get pods -w", "mkdir x"],
    ...["npx tsc --noEmit", "python -m mypy .", "npm run lint", "npm run check", "cargo fmt --check", "prettier -c ."],
    ...["git stash list", "git restore --staged a.txt", "ssh host 'rm a.txt'"],
  ),
);

test("PowerShell's commands name their targets too", {
  "Remove-Item a.txt": "named a.txt",
  "Move-Item a.txt src": "named a.txt>src/a.txt",
  "Set-Content -Path a.txt -Value x": "named a.txt",
}, "powershell");
