// The commands here are data for the parser. None is ever run.
import assert from "node:assert/strict";
import { parseCommand } from "../../lib/shell/parse.ts";
import { quoteWord } from "../../lib/shell/quote.ts";
import { memoryShellEnv } from "../support/memory_shell_env.ts";
import { assertSurvives, changes } from "../support/shell_calls.ts";

const posixOnly = { ignore: process.platform === "win32" };

const parse = (command) => parseCommand(command, "bash", memoryShellEnv(), "/p");
const starts = { python3: "python3 -c", node: "node -e", ruby: "ruby -e", perl: "perl -ne", php: "php -r", awk: "awk" };
const cases = [
  ["python3 ¦ p: Path = Path('a'); p.unlink(); a, b = 'x', 'y'; os.remove(b)", "rm -f -- a; rm -f -- y"],
  [
    "python3 ¦ for r, d, fs in os.walk('.'):\n  for f in fs:\n    if f.endswith('.pyc'): os.remove(os.path.join(r, f))",
    "rm -f -- <find . -name *.pyc>",
  ],
  ["python3 ¦ for f in os.listdir('d'):\n  if f.endswith('.md'): continue\n  os.remove('d/' + f)", "rm -f -- «d/*»"],
  ["python3 ¦ import shutil; shutil.rmtree('/h/notes')", "rm -r -- /h/notes"],
  [
    "python3 ¦ from shutil import rmtree as r\nimport os\nr(os.path.join(os.path.expanduser('~'), 'a'))",
    "rm -r -- /h/a",
  ],
  [
    "python3 ¦ from pathlib import Path\np = Path.home() / 'a'\n(p / 'b').write_text('x'); p.unlink()",
    ">/h/a/b; rm -f -- /h/a",
  ],
  ["python3 ¦ p = Path('README.md')\np.write_text(p.read_text().replace('git reset --hard', 'x'))", ">README.md"],
  ["python3 ¦ xs = [1]; xs.remove(1); s.replace('a', 'b'); print(\"os.remove('a')\") # os.remove('b')", ""],
  ["python3 ¦ json.load(open('a.json')); open('b', 'rb'); open('c', encoding='ascii')", ""],
  ["python3 ¦ with open(f\"{os.environ['HOME']}/a\", mode='a') as f:\n  f.write('x')", ">>/h/a"],
  ["python3 ¦ for d in ['a', 'b']:\n  shutil.rmtree(d, ignore_errors=True)", "rm -r -- a b"],
  ["python3 ¦ for f in glob.glob('a/*.log'): os.remove(f)", "rm -f -- «a/*.log»"],
  ["python3 ¦ [p.unlink() for p in Path('.').rglob('*.pyc')]", "rm -f -- <find . -name *.pyc>"],
  ["python3 ¦ d = tempfile.mkdtemp(); shutil.rmtree(d)", "rm -r -- /tmp/tmp.XXXXXX"],
  ["python3 ¦ d = 'a'\ndef wipe(d):\n  shutil.rmtree(d)", "rm -r -- …"],
  [
    "python3 ¦ subprocess.run(['git', 'reset', '--hard'], check=True); os.system('rm -r %s' % 'a')",
    "git reset --hard; rm -r a",
  ],
  ["python3 ¦ shutil.move('a', 'b'); shutil.copy('a', 'c')", "mv -- a b; cp -r -- a c"],
  ['python3 ¦ sqlite3.connect(\'a.db\').execute("""DROP TABLE t""")', "sql DROP TABLE t"],
  ["python3 ¦ if x: os.remove('a')\nelse: p = 'b'; os.remove(p)", "rm -f -- a; rm -f -- b"],
  ["node ¦ require('fs').rmSync('src', {recursive: true})", "rm -r -- src"],
  ["node ¦ const {rm} = require('node:fs/promises'); await rm(path.join(os.homedir(), 'a'))", "rm -r -- /h/a"],
  ["node ¦ import f from 'fs'; f.promises.writeFile(`${process.env.HOME}/a`, 'x')", ">/h/a"],
  [
    "node ¦ ['a', 'b'].forEach(d => fs.rmSync(d)); for (const f of ['c']) { fs.unlinkSync(f) }",
    "rm -r -- a b; rm -f -- c",
  ],
  [
    "node ¦ const cp = require('child_process'); cp.execSync('git clean -fd'); cp.spawnSync('rm', ['a'])",
    "git clean -fd; rm a",
  ],
  ["node ¦ /'/.exec('rm a'); set.delete('a'); el.remove(); console.log(\"fs.rmSync('a')\") // fs.rmSync('b')", ""],
  ["node ¦ const re = /a/; re.exec('DROP TABLE t')", ""],
  [
    "ruby ¦ require 'fileutils'; FileUtils.rm_rf \"#{Dir.home}/a\"; `git stash clear`",
    "rm -r -- /h/a; git stash clear",
  ],
  [
    "ruby ¦ Dir.glob('*.a').each { |f| File.delete(f) }; File.write(File.expand_path('~/b'), 'x')",
    "rm -f -- «*.a»; >/h/b",
  ],
  [
    "perl ¦ my $d = \"$ENV{HOME}/a\"; unlink $d, 'b'; system(\"rm\", \"c\"); open(my $f, '>', 'd')",
    "rm -f -- /h/a b; rm c; >d",
  ],
  ['perl ¦ s/unlink("a")/system(\'rm b\')/g; print if /unlink "c"/', ""],
  ["php ¦ $d = getenv('HOME') . '/a'; unlink($d); shell_exec(\"rm $d\");", "rm -f -- /h/a; rm /h/a"],
  ['awk ¦ { system("rm -r " $1) }', "rm -r …"],
];
const lineOf = (row) => `${starts[row.split(" ¦ ")[0]]} ${quoteWord(row.split(" ¦ ")[1])}`;

Deno.test("inline code arrives as POSIX calls", posixOnly, () => {
  assert.deepEqual(cases.map(([row]) => [row, changes(parse(lineOf(row)))]), cases);
});

Deno.test("code is found wherever an interpreter takes it, and only there", posixOnly, () => {
  for (
    const command of [
      "python - <<'PY'\nos.remove('a')\nPY",
      `echo "os.remove('a')" | uv run python`,
      "python -c 'os.remove(sys.argv[1])' a",
      `bun -e 'fs.unlinkSync("a")'`,
      `deno eval 'fs.unlinkSync("a")'`,
    ]
  ) {
    assert.equal(changes(parse(command)), "rm -f -- a", command);
  }
  for (const start of ["python a.py", "python -m json.tool"]) {
    assert.equal(changes(parse(`echo "os.remove('a')" | ${start}`)), "");
  }
});

Deno.test("a call from inline code is masked, and has its own folder and snippet", posixOnly, () => {
  const { cwd, source, masked } = parse(`python -c "os.chdir('..'); os.remove('a')"`).calls.at(-1);
  assert.deepEqual([cwd, source, typeof masked], ["/", "os.remove('a')", "string"]);
});

Deno.test("no code makes the reader throw or hang", async () => {
  const samples = cases.map(([row]) => row.split(" ¦ ")[1]);
  for (const start of Object.values(starts)) {
    await assertSurvives(samples, (code) => parse(`${start} ${quoteWord(code)}`));
  }
});
