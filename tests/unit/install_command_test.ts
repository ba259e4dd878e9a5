import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fc from "fast-check";
import { commandLine, wordsOf } from "../../install/command_line.ts";
import { ownership } from "../../install/ownership.ts";

const path = fc.string({ unit: fc.constantFrom(..."a é'’\"$`&;(%#*~,@") }).map((name) => `C:/${name}/handback.exe`);

Deno.test("a Windows path with spaces is quoted for each shell, and a plain one for none", () => {
  const words = ["C:/Users/Jo O'Neil/handback.exe", "hook", "x"];
  assert.equal(commandLine(words, "sh"), `'C:/Users/Jo O'\\''Neil/handback.exe' hook x`);
  assert.equal(commandLine(words, "powershell"), `& 'C:/Users/Jo O''Neil/handback.exe' hook x`);
  assert.equal(commandLine(words, "sh-or-powershell"), `C:/'Users/Jo O'"'"'Neil/handback.exe' hook x`);
  assert.equal(commandLine(["C:/bin/handback.exe", "hook"], "powershell"), "C:/bin/handback.exe hook");
});

Deno.test("we read back every line that we write", async () => {
  await fc.assert(
    fc.property(path, fc.constantFrom("sh", "powershell", "sh-or-powershell"), (program, shell) => {
      assert.deepEqual(wordsOf(commandLine([program, "hook", "x"], shell)), [program, "hook", "x"]);
    }),
    { seed: 2, numRuns: 500 },
  );
});

Deno.test("sh reads a quoted path as that path", { ignore: process.platform === "win32" }, async () => {
  const paths = await fc.sample(path, { seed: 2, numRuns: 100 });
  assert.equal(paths.length, 100);
  for (const shell of ["sh", "sh-or-powershell"]) {
    const printed = execFileSync("sh", ["-c", `printf '%s\\n' ${commandLine(paths, shell)}`], { encoding: "utf8" });
    assert.deepEqual(printed.trimEnd().split("\n"), paths);
  }
});

Deno.test("our commands are told from look-alikes", () => {
  const isOurs = ownership("claude", ["/opt/hb"], ["/old/renamed hook claude"]);
  const ours = [
    "/opt/hb",
    "/old/renamed",
    "handback",
    "~/bin/handback",
    '"$HOME/my bin/handback"',
    "& 'C:/Program Files/handback.exe'",
    String.raw`C:\bin\Handback.EXE`,
  ];
  const theirs = [
    "/opt/other",
    "/bin/not-handback",
    "/bin/handback.sh",
    "/handback/notify",
    "echo handback",
    "true;/bin/handback",
    "X=/bin/handback",
    '"$(pick)/handback"',
    "deno run -A /other/main.ts",
  ];
  assert.deepEqual([...ours, ...theirs].filter((program) => isOurs(`${program} hook claude`)), ours);
  assert.deepEqual(["handback hook codex", "handback hook claude | tee log", "handback board", ""].filter(isOurs), []);
});
