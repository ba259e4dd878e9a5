// Under real PowerShell, on any system: the archive's handback.exe is this platform's binary.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { version } from "../../lib/base/version.ts";
import { repoRoot } from "../../scripts/bun.ts";
import { binary, isWindows, Sandbox } from "../support/sandbox.ts";
import { optionalTool } from "../support/tools.ts";
import { archiveOf, run, serve, snapshot } from "./release.ts";

const ARCHIVE = "handback-windows-x64.zip";
const pwsh = optionalTool("pwsh");
if (!pwsh) console.warn("install.ps1 is not tested: pwsh is not on PATH.");
const script = fs.readFileSync(join(repoRoot, "install/install.ps1"), "utf8");
const good = pwsh && { "install.ps1": script, ...archiveOf(ARCHIVE, "handback.exe", fs.readFileSync(binary)) };

function test(name, play) {
  Deno.test(`install.ps1: ${name}`, { ignore: !pwsh }, async () => {
    using box = new Sandbox();
    await using server = serve({ ...good });
    const local = box.path("../Local [App] Data");
    const dir = join(local, "Programs", "handback");
    fs.mkdirSync(dir, { recursive: true });
    const env = {
      ...isWindows ? process.env : { ...box.env, PATH: process.env.PATH },
      LOCALAPPDATA: local,
      HANDBACK_BASE_URL: server.url,
      POWERSHELL_TELEMETRY_OPTOUT: "1",
    };
    const powershell = (command, more = {}) =>
      run(pwsh, ["-NoProfile", "-Command", command], { cwd: box.project, env: { ...env, ...more } });
    const install = (more) =>
      powershell(`try { irm ${server.url}/install.ps1 | iex } catch { Write-Host "$_"; exit 1 }`, more);
    await play({ box, server, dir, powershell, install });
  });
}

test("it installs, explains PATH, and upgrades a binary that is running", async ({ box, dir, install }) => {
  const first = await install();
  assert.equal(first.status, 0, first.output);
  assert.match(first.output, /Installed handback \d[^]*is not on your PATH[^]*Next: handback install/);
  const exe = join(dir, "handback.exe");
  const before = snapshot(dir);
  const running = spawn(exe, ["lint"], { env: box.env, stdio: ["pipe", "ignore", "ignore"] });
  const second = await install({ HANDBACK_VERSION: `v${version}` });
  assert.equal(running.exitCode, null);
  running.stdin.end();
  await once(running, "close");
  assert.equal(second.status, 0, second.output);
  assert.notDeepEqual(snapshot(dir)["handback.exe"], before["handback.exe"]);
  assert.equal((await run(exe, ["--version"], { env: box.env })).output, `handback ${version}\n`);
  if (!isWindows) assert.deepEqual(fs.readdirSync(dir), ["handback.exe"]);
});

test("a bad download changes nothing", async ({ server, dir, install }) => {
  fs.writeFileSync(join(dir, "handback.exe"), "the old one");
  const before = snapshot(dir);
  for (
    const [files, message] of [
      [{ SHA256SUMS: `${"0".repeat(64)}  ${ARCHIVE}\n` }, /does not match SHA256SUMS/],
      [{ [ARCHIVE]: good[ARCHIVE].subarray(0, 1 << 20) }, /does not match SHA256SUMS/],
      [{ [ARCHIVE]: undefined }, /could not download/],
      [archiveOf(ARCHIVE, "handback.exe", "#!/bin/sh\nexit 1\n"), /does not run on this system/],
      [{}, /has handback .*, not 0\.0\.0/],
    ]
  ) {
    Object.assign(server.files, good, files);
    const { status, output } = await install({ HANDBACK_VERSION: "0.0.0" });
    assert.equal(status, 1, output);
    assert.match(output, message);
    assert.deepEqual(snapshot(dir), before);
  }
});

test("a script that was cut short does nothing", async ({ box, server, dir, powershell }) => {
  box.write("install.ps1", script.trimEnd());
  const { output } = await powershell(`$text = Get-Content -Raw install.ps1
    $cuts = 1..($text.Length - 1) | Where-Object { $text[$_] -eq [char]10 -or $_ -gt $text.Length - 50 }
    foreach ($length in $cuts) { try { Invoke-Expression $text.Substring(0, $length) } catch {} }
    Write-Host $cuts.Count`);
  assert.ok(Number(output) > 100, output);
  assert.deepEqual([server.asked, snapshot(dir)], [[], {}]);
});
