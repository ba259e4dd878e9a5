// The commands here are data for the parser. None is ever run.
import assert from "node:assert/strict";
import { parseCommand } from "../../lib/shell/parse.ts";
import { resolveScripts } from "../../lib/shell/resolve_scripts.ts";
import { memoryShellEnv } from "../support/memory_shell_env.ts";
import { assertSurvives, changes } from "../support/shell_calls.ts";

const posixOnly = { ignore: process.platform === "win32" };

const shellEnv = memoryShellEnv({ "s/a.ps1": 'param($Name)\nRemove-Item "$PSScriptRoot\\$Name"' });
const parse = (command, dialect = "powershell") => parseCommand(command, dialect, shellEnv, "/p");
const cases = [
  ["git stash drop stash@{0}", "git stash drop stash@{0}"],
  ["rmdir /s /q build", "rm -r -- build"],
  ["$r = if ($a) { 'x' } elseif ($b) { 'y' } else { 'z' }; rm $r", "rm -r -- x y z"],
  ["Remove-Item -Recurse -Force $env:USERPROFILE\\Documents", "rm -r -- /h/Documents"],
  ["$home = Join-Path $env:TEMP 'x'; Remove-Item -LiteralPath $home -Recurse", "rm -r -- /h"],
  ["$d = Join-Path $Env:temp 'x'; ri $D -r -fo", "rm -r -- /tmp/x"],
  ['rm -r -fo .git, "a b",~\\c', "rm -r -- .git a b /h/c"],
  ["del -Path:dist\\* -ErrorAction Stop -Confirm:$false", "rm -r -- «dist/*»"],
  ['Remove-Item "$out\\*"', "rm -r -- «<unset>/*»"],
  ["Remove-Item src -Recurse -WhatIf", ""],
  ["Remove-Item src -WhatIf:$false", "rm -r -- src"],
  ["$env:CI = '1'; npm test 2>$null; Remove-Item Env:CI", ""],
  ["Remove-Item HKCU:\\Software\\A", "rm -r -- R:/HKCU/Software/A"],
  ["Get-ChildItem -Force | Remove-Item -Recurse", "rm -r -- <find . -mindepth 1 -maxdepth 1>"],
  ["gci src -Recurse -Filter *.log | % { Remove-Item $_.FullName }", "rm -r -- <find src -mindepth 1 -name *.log>"],
  ["ls -r -Directory | ? { $_.Name -eq 'obj' } | rm", "rm -r -- <find . -mindepth 1 -type d -name obj>"],
  ["ls -r | Where-Object Extension -in '.a','.b' | rm", "rm -r -- <find . -mindepth 1 ( -name *.a -o -name *.b )>"],
  ["Remove-Item * -Include *.tmp", "rm -r -- <find . -mindepth 1 -maxdepth 1 -name *.tmp>"],
  ["foreach ($d in @('a', 'b')) { if (Test-Path $d) { rm $d } }", "rm -r -- a; rm -r -- b"],
  ["'a','b' | ForEach-Object { rm \"x\\$_\" }", "rm -r -- x/a; rm -r -- x/b"],
  ["function Wipe($p, $q = 'z') { rm $p, $q }; Wipe D:\\x", "rm -r -- D:/x z"],
  ["function Wipe { param([string]$A = 'a', [switch]$B) rm $A }; Wipe -A c", "rm -r -- c"],
  ["function Never { rm x }", ""],
  ["$o = @{ Path = 'a'; Recurse = $true }; Remove-Item @o", "rm -r -- a"],
  ["try { rm a } catch [System.Exception] { rm b } finally { rm c }", "rm -r -- a; rm -r -- b; rm -r -- c"],
  ["switch ($x) { 'a' { rm a } default { rm b } }", "rm -r -- a; rm -r -- b"],
  ["for ($i = 0; $i -lt 3; $i++) { rm a }", "rm -r -- a"],
  ["git fetch; if ($LASTEXITCODE -eq 0) { git reset --hard } else { exit 1 }", "git fetch; git reset --hard"],
  ["& 'C:\\Program Files\\Git\\git.exe' restore src\\a.ts", "git restore src/a.ts"],
  ["git commit -m 'Don''t rm' # rm x", "git commit -m Don't rm"],
  ["git stash drop 'stash@{0}'", "git stash drop stash@{0}"],
  ['echo "a `$(rm x) $(rm y)" <# rm z #>', "rm -r -- y"],
  ["@'\nrm x $(rm y)\n'@ | Set-Content docs\\a.md", ">docs/a.md"],
  ["'[core]' | Out-File \"$HOME\\.gitconfig\" -Append", ">>/h/.gitconfig"],
  ["Set-Content -Path $PROFILE -Value x", ">/h/Documents/PowerShell/Microsoft.PowerShell_profile.ps1"],
  ["echo a > $env:APPDATA\\b", ">/h/AppData/Roaming/b"],
  ["New-Item -ItemType Directory -Force -Path build\\logs | Out-Null", ""],
  ["New-Item a.txt -Force", ">a.txt"],
  [
    "Clear-Content a; Copy-Item a -Dest b; Move-Item a b; Rename-Item x\\a b",
    "truncate -s 0 -- a; cp -r -- a b; mv -- a b; mv -- x/a x/b",
  ],
  ["Expand-Archive a.zip ~ -Force", "unzip -o a.zip -d /h"],
  ['[System.IO.Directory]::Delete("$HOME\\a", $true)', "rm -r -- /h/a"],
  ["[IO.File]::WriteAllText($HOME + '\\a', 'x')", ">/h/a"],
  ["(Get-Item a).Delete()", "rm -r -- /p/a"],
  ["iex 'rm a'; Start-Process git -ArgumentList 'clean','-fd'", "rm -r -- a; git clean -fd"],
  ["Format-Volume -DriveLetter D", "format-volume -DriveLetter D"],
  ["bash -c 'rm -rf a'", "rm -rf a"],
  ['cmd /c "rd /s /q D:\\Projects"', "rm -r -- D:/Projects"],
  ["cmd /c rmdir /s /q build", "rm -r -- build"],
  ['cmd /c "rd /s /q \\"$PWD\\old output\\""', "rm -r -- / /p/old output/"],
  [
    "cmd /c 'del /s /q *.pyc 2>nul & if exist a rd /s \"%USERPROFILE%\\a b\"'",
    "rm -r -- <find . -type f -name *.pyc>; rm -r -- /h/a b",
  ],
  ["robocopy a D:\\b /MIR", "rsync -a --delete a/ D:/b"],
  ["$x = (Get-Content a.json -Raw | ConvertFrom-Json).version; $y = $x -replace 'a', 'b'; \"{0}\" -f $x[0]", ""],
  ["Get-Process | Select-Object Name, @{n='MB';e={[math]::Round($_.WS / 1MB, 2)}} | Sort-Object MB", ""],
  ['$a = [System.Collections.Generic.List[string]]::new(); 1..3 | % { $a.Add("$_") }; $n = $a.Count * 2', ""],
  ["function F { [CmdletBinding()] param([Parameter(Mandatory = $true)][string]$P) rm $P }; F a", "rm -r -- a"],
];

Deno.test("PowerShell arrives as POSIX calls", posixOnly, () => {
  assert.deepEqual(cases.map(([command]) => [command, changes(parse(command))]), cases);
});

Deno.test("the folder follows Set-Location, Push-Location and cd /d", posixOnly, () => {
  const folders = {
    "Set-Location ..; show": "/",
    "pushd a; popd; show": "/p",
    "cd $x; show": undefined,
    "cmd /c 'cd /d a\\b && show'": "/p/a/b",
  };
  for (const [command, cwd] of Object.entries(folders)) assert.equal(parse(command).calls.at(-1).cwd, cwd, command);
});

Deno.test("Bash can start PowerShell, cmd and a script file", posixOnly, () => {
  const encoded = btoa([..."rm a"].join("\0") + "\0");
  for (
    const command of [
      "powershell -NoProfile -ExecutionPolicy Bypass -Command 'rm a'",
      `pwsh -enc ${encoded}`,
      "cmd //c rd //s a",
    ]
  ) {
    assert.equal(changes(parse(command, "bash")), "rm -r -- a", command);
  }
  for (const command of ["pwsh -File s/a.ps1 -Name x", ".\\s\\a.ps1 x"]) {
    assert.deepEqual(resolveScripts(parse(command).calls[0], shellEnv).map(changes), ["rm -r -- /p/s/x"], command);
  }
});

Deno.test("a status is masked unless it decides the line", () => {
  const masked = (command) => parse(command).calls.find(({ program }) => program === "show").masked !== undefined;
  for (
    const command of [
      "cd a; show",
      "show && b",
      "show 2>&1 | Out-String",
      "show; exit $LASTEXITCODE",
      "show; if ($LASTEXITCODE -ne 0) { exit 1 }; b",
    ]
  ) {
    assert.equal(masked(command), false, command);
  }
  for (
    const command of [
      "show; b",
      "show || b",
      "show | findstr a",
      "show | select -First 3",
      "if ($a) { show }",
      "exit 0; show",
      "show &",
    ]
  ) {
    assert.equal(masked(command), true, command);
  }
});

Deno.test("no text makes the PowerShell or cmd reader throw or hang", async () => {
  const samples = cases.map(([command]) => command);
  await assertSurvives(samples, parse);
  await assertSurvives(samples, (text) => parse(text.replace(/^cmd \/c/, ""), "cmd"));
  assert.match(parse("(".repeat(50_000)).problem, /nests/);
});
