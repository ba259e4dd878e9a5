// The commands here are data for the parser. None is ever run.
import assert from "node:assert/strict";
import { actsOutside, mayWriteFiles } from "../../lib/shell/effect.ts";
import { shown, texts } from "../../lib/shell/model.ts";
import { parseCommand } from "../../lib/shell/parse.ts";
import { memoryShellEnv } from "../support/memory_shell_env.ts";
import { assertSurvives, changes } from "../support/shell_calls.ts";

const shellEnv = {
  home: "/h",
  variable: () => undefined,
  exists: (path) => !path.endsWith("missing"),
  read: () => undefined,
  list: () => [],
  gitTopLevel: () => "/p",
};
const parse = (command) => parseCommand(command, "bash", shellEnv, "/p");
const callsTo = (command) => parse(command).calls.filter((call) => call.program === "show");
const posixOnly = { ignore: process.platform === "win32" };

Deno.test("arguments are what the shell would pass", posixOnly, () => {
  const cases = {
    [`show "a b" 'c'd \\e ""`]: "a b|cd|e|",
    'A="x y"; show $A "$A"': "x|y|x y",
    "show ~/a '~' {b,c}.txt": "/h/a|~|b.txt|c.txt",
    'show "${A:-d}" "$B/x" $(other)': "d|<unset>/x|…",
    'F=a/b.c.d; show "${F%.*}" "${F##*/}"': "a/b.c|b.c.d",
    'L=(a "b c"); show "${L[@]}"': "a|b c",
    'f() { show "$2"; }; f a b': "b",
    "sudo -u x env A=1 timeout 5 bash -c 'show $A'": "1",
    "echo a b | xargs show -x": "-x|a|b",
    'show "$(git rev-parse --show-toplevel)/x"': "/p/x",
    "A=x; if other; then A=y; fi; show $A": "…",
    "sh <<'EOF'\nshow in\nEOF": "in",
    'eval "show e"': "e",
  };
  for (const [command, expected] of Object.entries(cases)) {
    assert.deepEqual(callsTo(command).map((call) => shown(texts(call.args).join("|"))), [expected], command);
  }
});

Deno.test("the folder follows cd, but not out of a subshell or past a cd that fails", posixOnly, () => {
  const cases = {
    "cd a && show": "/p/a",
    "(cd a); show": "/p",
    "cd $X; show": undefined,
    "cd missing; show": "/p",
    "mkdir missing; cd missing; show": "/p/missing",
  };
  for (const [command, cwd] of Object.entries(cases)) assert.equal(callsTo(command)[0].cwd, cwd, command);
});

Deno.test("quoted text and comments run nothing", () => {
  for (const command of ["echo 'show'", "# show", "cat <<'EOF'\n$(show)\nEOF"]) assert.deepEqual(callsTo(command), []);
  for (const command of ['echo "`show`"', "cat <<EOF\n$(show)\nEOF", "[[ -n $(show) ]]"]) {
    assert.equal(callsTo(command).length, 1);
  }
});

Deno.test("what a line can change", () => {
  const cases = {
    none: [
      "ls -la | grep x",
      "git -C a log --oneline",
      "sed -n 1p a 2>/dev/null",
      "bash -c 'cat a'",
      "node --version",
      "git tag -l",
    ],
    files: [
      "echo a > b",
      "sed -i s/a/b/ c",
      "npm run build",
      "git checkout x",
      "npx prisma migrate status",
    ],
    outside: [
      "git commit -m x",
      "git -C a push",
      "docker compose up -d",
      "gh pr create",
      "npm run db:migrate",
      "fly deploy",
    ],
  };
  for (const [effect, commands] of Object.entries(cases)) {
    for (const command of commands) {
      const { calls } = parse(command);
      assert.equal(calls.some(actsOutside), effect === "outside", command);
      if (effect !== "outside") assert.equal(calls.some(mayWriteFiles), effect === "files", command);
    }
  }
});

Deno.test("past a limit, the script says so", () => {
  assert.match(parse("a ".repeat(200_000)).problem, /longer than/);
  assert.match(parse(`${"$(".repeat(5000)}a${")".repeat(5000)}`).problem, /nest|syntax/);
  assert.match(parse("for a in {1..8}{1..8}; do for b in {1..8}{1..8}; do c; done; done").problem, /more than/);
});

const followed = [
  ['f() { case "$1" in a|b) show 1;; c*) show 2;; *) show 3;; esac; }; f b; f cd; f', "show 1; show 2; show 3"],
  [
    'f() { if [ "$1" = x ]; then show 1; elif [[ -z $1 ]]; then show 2; else show 3; fi; }; f x; f; f y',
    "show 1; show 2; show 3",
  ],
  ['f() { m=${1:-a}; [ "$m" = b ] && show 1 || show 2; }; f', "show 2"],
  ['(A=; [ -z "$A" ] && exit 1; show 1); show 2', "show 2"],
  ['if other; then A=x; fi; [ -z "$A" ] && show 1', "show 1"],
  ['A=x; other && A=y; [ "$A" = x ] && show 1', "show 1"],
  ['other; [ $? = 0 ] && show 1; [ -n "$CI" ] && show 2', "show 1; show 2"],
  ["other || { [ a = a ] && exit 1; }; show 1", "show 1"],
  ["f() { while other; do case $1 in b) show 1;; esac; shift; done; }; f a b", "show 1"],
  [". ./lib.sh; clean; show $B", "show out; show <unset>"],
  ["source missing.sh; show $B", "show …"],
  ["parallel -j2 show {}.x ::: a b", "show a.x b.x"],
  ["git submodule foreach --recursive 'git clean -fd'", "git clean -fd"],
  ["fd -e log -x rm", "rm <find . ( -name *.log )>"],
  ["concurrently -n a,b 'show 1' 'show 2'", "show 1; show 2"],
  ["pnpm prisma migrate reset; python -m alembic downgrade base", "prisma migrate reset; alembic downgrade base"],
];

Deno.test("known branches, sourced files and launchers are followed", posixOnly, () => {
  const files = memoryShellEnv({ "lib.sh": 'OUT=out\nshow never\nclean() { show "$OUT"; }' });
  assert.deepEqual(
    followed.map(([command]) => [command, changes(parseCommand(command, "bash", files, "/p"))]),
    followed,
  );
});

Deno.test("no text makes the Bash reader throw or hang", async () => {
  await assertSurvives(followed.map(([command]) => command), parse);
});
