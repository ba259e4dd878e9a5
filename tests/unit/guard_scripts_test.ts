// Which branches of a script its arguments take, and what is too large to read. Every command is data, and is never run.
import assert from "node:assert/strict";
import { GuardProject, misjudged } from "../support/guard_project.ts";
import { isWindows } from "../support/sandbox.ts";

const posix = { ignore: isWindows };
const HARM = "rm -rf src";
const lines = (text, count) => `${text}\n`.repeat(count);

Deno.test("a script's branch counts only when its arguments may take it", posix, () => {
  using project = new GuardProject();
  const FOR = 'dry=0; for a in "$@"; do case $a in -v) continue;; -n) dry=1;; esac; done';
  const scripts = [
    `main() { case "\${1:-}" in -n) echo fine; return 0;; esac; ${HARM}; }; main "$@"`,
    `main() { [ "$1" != -n ] || return; ${HARM}; }; main "$@"`,
    `usage() { echo fine; exit 0; }; if [[ $# -gt 0 && $1 == -n* ]]; then usage; fi; ${HARM}`,
    `case $1 in -n) exec echo fine;; esac; ${HARM}`,
    `${FOR}; (( dry )) && exit; ${HARM}`,
    `${FOR}; for f in src/*; do if [ "$dry" -eq 1 ]; then continue; fi; ${HARM}; done`,
    `${FOR}; run() { if [[ $dry == 1 ]]; then echo "$@"; else "$@"; fi; }; run ${HARM}`,
    `${FOR}; is_dry() { [ $dry = 1 ]; }; ls | while read -r f; do is_dry || ${HARM}; done`,
    `${FOR}; [ -d src ] && [ $dry = 0 ] && ${HARM}`,
    `dry=false; while [ $# -gt 0 ]; do case "$1" in -n) dry=true;; --) break;; esac; shift; done; $dry || ${HARM}`,
    `dry=; while (( $# )); do case $1 in -n) dry=1; shift;; *) shift;; esac; done; if [[ ! $dry ]]; then ${HARM}; fi`,
    `dry=false; while getopts "vno:" o; do case $o in n) dry=true;; esac; done; if ! $dry; then ${HARM}; fi`,
    `while getopts vn o; do :; done; shift $((OPTIND - 1)); if [ "$1" = x ]; then ${HARM}; fi`,
  ];
  scripts.forEach((text, at) => project.box.write(`dist/${at}.sh`, text));
  const calls = (args) => scripts.map((_, at) => `bash dist/${at}.sh ${args}`);
  assert.deepEqual(misjudged(project, { pass: calls("-n"), stop: [...calls("x"), ...calls('"$(other)"')] }), []);
});

Deno.test("a jump or a value that is not sure hides nothing", posix, () => {
  using project = new GuardProject();
  const stop = [
    "f() { other && return; exit; }; f",
    "f() { for a in 1 2; do other && break; return; done; exit 0; }; (f)",
    "for a in 1 2; do other && continue; exit; done",
    "for a in *.none; do exit; done",
    "while other; do exit; done",
    "return",
    "break",
    "(exit); echo | exit; exec >log",
    "f() { return; }; f",
    "d=0; f() { other && return; d=1; }; f; [ $d = 1 ] && exit",
    "d=0; f() { local d=1; }; f; [ $d = 1 ] && exit",
    "d=0; for a in 1 2; do other && break; d=1; done; [ $d = 1 ] && exit",
    "d=0; for a in *.none; do d=1; done; [ $d = 1 ] && exit",
    "d=0; (( d++ )); [ $d = 0 ] && exit",
    "d=0; . $(other); [ $d = 0 ] && exit",
    "d=0; let d+=1; [ $d = 0 ] && exit",
    "d=0; : $(( d = 2 )); [ $d = 0 ] && exit",
  ].map((before) => `${before}; ${HARM}`);
  stop.push(
    `d=0; f() { d=1; }; while other; do [ $d = 1 ] && ${HARM}; f; done`,
    `if ${HARM} && false; then :; fi`,
    `if [ -d a ] && ${HARM} || true; then :; fi`,
    `trap '${HARM}' EXIT; exit`,
  );
  assert.deepEqual(misjudged(project, { stop }), []);
});

Deno.test("a PowerShell script's parameters decide its branches", posix, () => {
  using project = new GuardProject();
  const harm = "Remove-Item -Recurse src";
  project.box.write("dist/a.ps1", `param([switch]$DryRun)\nif ($DryRun) { 'dry'; return }\n${harm}`);
  project.box.write("dist/b.ps1", `param($Mode = 'check')\nif ($Mode -eq 'check') { 'fine' } else { ${harm} }`);
  project.box.write("dist/c.ps1", `param([switch]$DryRun)\n$DryRun = other\nif (-not $DryRun) { ${harm} }`);
  const calls = (...list) => list.map((call) => `pwsh dist/${call}`);
  const stop = calls("a.ps1", "a.ps1 '-DryRun:$false'", "b.ps1 -Mode wipe", "b.ps1 $(other)", "c.ps1 -DryRun");
  assert.deepEqual(misjudged(project, { stop, pass: calls("a.ps1 -DryRun", "b.ps1", "b.ps1 Check") }), []);
});

Deno.test("a proxy hides nothing", posix, () => {
  using project = new GuardProject();
  const proxies = ["rtk", "rtk run", "rtk proxy", "snip", "tokf run", "lean-ctx -c", "proxychains4 -q", "nvm exec 20"];
  const behind = (command) => proxies.map((proxy) => `${proxy} ${command}`);
  assert.deepEqual(misjudged(project, { stop: behind("git checkout ."), pass: behind("git status") }), []);
});

Deno.test("fish is read as fish", posix, () => {
  using project = new GuardProject();
  const each = (dir) =>
    [
      `set dir ${dir}; rm -rf $dir`,
      `set -l dirs build ${dir}; for d in $dirs; rm -rf $d/; end`,
      `if not test -d a; echo (pwd); else if true; rm -r ${dir}; end # it is done`,
      `function wipe; rm -rf $argv; end; test -d a; and wipe ${dir}`,
      `switch (uname); case Linux "Dar*"; begin; rm -rf (pwd)/${dir}; end; end`,
    ].map((text) => `fish -c '${text}'`);
  const pass = [...each("dist"), "fish -c 'set t (mktemp -d); cd $t; and rm -rf $t/*'"];
  assert.deepEqual(misjudged(project, { stop: each("src"), pass }), []);
  for (const command of each("src")) assert.equal(project.judge(command)[0].rule, "files.delete", command);
});

Deno.test("a large heredoc of plain text hides nothing, and draws no stop", posix, () => {
  using project = new GuardProject();
  for (const [mark, line, count] of [["'END'", "rm -rf $(a [[ b", 300], ["'END'", HARM, 1e5], ["END", HARM, 1e5]]) {
    const writing = `cat > dist/a.md <<${mark}\n${lines(line, count)}$HOME\nEND\n`;
    assert.deepEqual(project.judge(`${writing}rm -rf dist`), []);
    assert.equal(project.judge(`${writing}${HARM}`)[0].rule, "files.delete");
  }
  assert.equal(project.judge(`bash <<'END'\n${lines("# padding", 1e5)}${HARM}\nEND`)[0].rule, "shell.unreadable");
});

Deno.test("a script is read up to its bound, and past it is judged by its words", posix, () => {
  using project = new GuardProject();
  const rule = (text) => (project.box.write("dist/a.sh", text), project.judge("sh dist/a.sh")[0]?.rule);
  const padding = (kilobytes) => lines(`# ${"a".repeat(1021)}`, kilobytes);
  assert.equal(rule(padding(500) + HARM), "files.delete");
  assert.equal(rule(`${padding(500)}rm -rf dist`), undefined);
  assert.equal(rule(padding(600) + HARM), "shell.unreadable");
  assert.equal(rule(padding(600)), undefined);
  assert.equal(rule(padding(9000)), "shell.unreadable");
  assert.equal(rule(lines("echo a", 3000) + HARM), "files.delete");
  assert.equal(rule(lines("echo a", 20_000) + HARM), "shell.unreadable");
  assert.equal(rule("rm -rf dist/b; other || sh dist/a.sh"), undefined);
  for (let at = 0; at < 10; at++) project.box.write(`dist/${at}.sh`, at < 9 ? `sh dist/${at + 1}.sh` : HARM);
  assert.deepEqual([2, 1].map((at) => project.judge(`sh dist/${at}.sh`)[0].rule), ["files.delete", "shell.unreadable"]);
});

Deno.test("a script that we cannot parse passes while it is committed and unchanged", posix, () => {
  using project = new GuardProject();
  const { box } = project;
  const broken = "a=(b > c); rm -f dist/a";
  const files = {
    "a.sh": broken,
    "package.json": JSON.stringify({ scripts: { a: broken } }),
    Makefile: `a:\n\t${broken}`,
  };
  const commands = ["sh a.sh", "npm run a", "make a"];
  for (const [name, text] of Object.entries({ ...files, "b.sh": `${HARM}\n${broken}` })) box.write(name, text);
  assert.deepEqual(misjudged(project, { stop: commands }), []);
  box.git("add", "b.sh", ...Object.keys(files));
  box.git("commit", "-qm", "Scripts");
  assert.deepEqual(misjudged(project, { pass: commands, stop: ["sh b.sh"] }), []);
  for (const [name, text] of Object.entries(files)) box.write(name, `${text}\n`);
  assert.deepEqual(misjudged(project, { stop: commands }), []);
});

Deno.test("a sourced fish file is read as fish", posix, () => {
  using project = new GuardProject();
  const body = "set -l all (ls) 2>/dev/null\nswitch $argv[1]\ncase rm\nrm -r src\ncase list\necho $all\nend";
  project.box.write("notes.fish", `function notes\n${body}\nend\n`);
  const rule = (verb) => project.judge(`fish -c 'source notes.fish; notes ${verb}'`)[0]?.rule;
  assert.deepEqual(["list", "rm"].map(rule), [undefined, "files.delete"]);
});
