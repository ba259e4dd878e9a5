// The commands here are data for the parser. None is ever run.
import assert from "node:assert/strict";
import { effectOf } from "../../lib/shell/effect.ts";
import { shown, texts } from "../../lib/shell/model.ts";
import { parseCommand } from "../../lib/shell/parse.ts";

const world = {
  home: "/h",
  variable: () => undefined,
  exists: (path) => !path.endsWith("missing"),
  read: () => undefined,
  list: () => [],
  gitTopLevel: () => "/p",
};
const parse = (command) => parseCommand(command, "bash", world, "/p");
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
      "echo 'open",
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
    for (const command of commands) assert.equal(effectOf(parse(command)), effect, command);
  }
});

Deno.test("past a limit, the script says so", () => {
  assert.match(parse("a ".repeat(200_000)).problem, /longer than/);
  assert.match(parse(`${"$(".repeat(5000)}a${")".repeat(5000)}`).problem, /nest|syntax/);
  assert.match(parse("for a in {1..8}{1..8}; do for b in {1..8}{1..8}; do c; done; done").problem, /more than/);
});
