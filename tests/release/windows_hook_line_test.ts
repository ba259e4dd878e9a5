// The lines that hooks get on Windows, run by the real shells. A folder named `C:` stands in for the drive.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { commandLine } from "../../install/command_line.ts";
import { findProgram, isWindows, Sandbox } from "../support/sandbox.ts";
import { optionalTool } from "../support/tools.ts";

const PATHS = ["C:/tools", "C:/Program Files (x86)/a b", "C:/Users/O'Neil & $on", "C:/Users/Zoë ’s"];
// PowerShell has read the line by now. Off Windows it only fails to find a program on a drive.
const FIND_IN_FOLDER = `$ExecutionContext.InvokeCommand.CommandNotFoundAction = {
  param($name, $lookup)
  if ([IO.File]::Exists($name)) { $lookup.Command = Get-Command ([IO.Path]::GetFullPath($name)) }
}`;

for (const [form, shell] of [["powershell", "pwsh"], ["sh-or-powershell", "pwsh"], ["sh-or-powershell", "bash"]]) {
  Deno.test(`a ${form} line runs in ${shell}`, { ignore: isWindows || !optionalTool(shell) }, () => {
    using box = new Sandbox();
    const lines = PATHS.map((dir) => {
      fs.chmodSync(box.write(`${dir}/handback.exe`, '#!/bin/sh\necho "$1,$2"\n'), 0o755);
      return commandLine([`${dir}/handback.exe`, "hook", "claude"], form);
    });
    const drive = shell === "pwsh" ? [FIND_IN_FOLDER] : [];
    const env = { ...box.env, PATH: process.env.PATH, POWERSHELL_TELEMETRY_OPTOUT: "1" };
    const output = execFileSync(findProgram(shell), ["-c", [...drive, ...lines].join("\n")], { cwd: box.project, env });
    assert.equal(String(output), "hook,claude\n".repeat(PATHS.length));
  });
}
