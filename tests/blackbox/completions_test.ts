// Each script is loaded by its real shell, which is then asked to complete some lines.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { isWindows, Sandbox } from "../support/sandbox.ts";
import { optionalTool } from "../support/tools.ts";

const CASES = {
  "handback in": ["inbox", "install"],
  "handback --v": ["--version"],
  "handback install --d": ["--dry-run"],
  "handback install --scope ": ["project", "user"],
  "handback install --host claude --host cod": ["codex"],
  "handback log ": ["export", "key", "verify"],
  "handback log --l": ["--limit"],
  "handback log verify rep": ["report.md"],
  "handback lint --style b": ["brief"],
  "handback lint rep": ["report.md"],
  "handback explain --cwd s": ["src"],
  "handback completions f": ["fish"],
  "handback show --sc": [],
};

// Each prints one line of candidates for each line of the file `lines`.
const DRIVERS = {
  bash: `source ../script
    while IFS= read -r line; do
      read -ra COMP_WORDS <<<"$line"
      [[ $line == *" " ]] && COMP_WORDS+=("")
      COMP_CWORD=$((\${#COMP_WORDS[@]} - 1))
      $(complete -p handback | cut -d" " -f3)
      echo "\${COMPREPLY[*]}"
    done <../lines`,
  fish: `source ../script
    while read line; echo (complete -C "$line" | cut -f1); end <../lines`,
  // Zsh completes only in its line editor. This widget puts every candidate on the line.
  zsh: `zmodload zsh/zpty
    print -r -- 'autoload compinit; compinit -uD; source ../script
      every() { _main_complete; compstate[insert]=all }
      zle -C all complete-word every
      try() {
        local line
        while IFS= read -r line; do
          BUFFER=$line; CURSOR=$#BUFFER; zle all
          [[ $BUFFER == $line ]] && print || print -r -- \${BUFFER#\${line% *} }
        done <../lines >../found
        exit
      }
      zle -N zle-line-init try' >../setup
    zpty editor zsh -fi
    zpty -w editor "source ../setup"
    zpty -r editor >/dev/null
    cat ../found`,
  powershell: `Get-Content -Raw ../script | Invoke-Expression
    foreach ($line in Get-Content ../lines) {
      (TabExpansion2 $line $line.Length).CompletionMatches.ListItemText -join ' '
    }`,
};

for (const [shell, driver] of Object.entries(DRIVERS)) {
  const program = optionalTool(shell === "powershell" ? "pwsh" : shell);
  const ignore = !program || isWindows && shell !== "powershell";
  Deno.test(
    `${shell} completes commands, flags, choices and paths${ignore ? " (not installed)" : ""}`,
    { ignore },
    () => {
      using box = new Sandbox();
      for (const name of ["report.md", "src/a.ts"]) box.write(name, "");
      box.write("../script", box.run(["completions", shell]).stdout);
      box.write("../lines", Object.keys(CASES).map((line) => `${line}\n`).join(""));
      const { stdout, stderr } = spawnSync(program, ["-c", driver], {
        cwd: box.project,
        env: { ...box.env, PATH: process.env.PATH, TERM: "xterm", POWERSHELL_TELEMETRY_OPTOUT: "1" },
        encoding: "utf8",
        timeout: 60_000,
      });
      assert.equal(stderr, "");
      const found = stdout.split(/\r?\n/).map((line) => line.match(/[^\s/=]+/g)?.sort() ?? []);
      assert.deepEqual(Object.fromEntries(Object.keys(CASES).map((line, index) => [line, found[index]])), CASES);
    },
  );
}

Deno.test("completions names the shells that it knows", () => {
  using box = new Sandbox();
  for (const args of [[], ["constructor"]]) {
    const { status, stderr } = box.run(["completions", ...args]);
    assert.equal(status, 2);
    assert.match(stderr, /bash, zsh, fish, powershell/);
  }
});
