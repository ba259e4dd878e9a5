import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { repositoryUrl } from "../../lib/base/repository.ts";
import { version } from "../../lib/base/version.ts";
import { ownTarget } from "../../scripts/targets.ts";
import { findProgram, isWindows, Sandbox } from "../support/sandbox.ts";
import { optionalTool } from "../support/tools.ts";
import { archiveOf, run, runRelease, scratchDir, serve, snapshot } from "./release.ts";

const TOOLS = [
  "curl",
  "uname",
  "ldd",
  "mktemp",
  "sha256sum",
  "shasum",
  "tar",
  "gzip",
  "mkdir",
  "cp",
  "chmod",
  "mv",
  "rm",
  "sed",
];
const BINARY = "../.local/bin/handback";
const { archive } = ownTarget;
const released = isWindows ? {} : runRelease(scratchDir(), ["--target", ownTarget.name]);
const script = String(released["install.sh"]);

/** A release whose program only tells a version: quick, where the test is about the script. */
const small = (says = `echo handback ${version}`) => archiveOf(archive, "handback", `#!/bin/sh\n${says}\n`);

function test(name, play, { ignore = false } = {}) {
  Deno.test(name, { ignore: ignore || isWindows }, async () => {
    using box = new Sandbox();
    await using server = serve({ ...released });
    for (const tool of TOOLS.filter(findProgram)) fs.symlinkSync(findProgram(tool), join(box.bin, tool));
    Object.assign(box.env, { HANDBACK_BASE_URL: server.url, TMPDIR: join(box.dir, "tmp") });
    fs.mkdirSync(box.env.TMPDIR);
    const sh = (input, env = {}) =>
      run(join(box.bin, "sh"), [], { input, cwd: box.project, env: { ...box.env, ...env } });
    await play({ box, server, sh });
    assert.deepEqual(fs.readdirSync(box.env.TMPDIR), []);
  });
}

function replaceTool(box, name, body) {
  fs.rmSync(join(box.bin, name), { force: true });
  fs.writeFileSync(join(box.bin, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
}

async function succeeds(running) {
  const { status, output } = await running;
  assert.equal(status, 0, output);
  return output;
}

test("curl | sh, install and doctor work with no runtime, and an upgrade leaves the settings alone", async ({ box, server, sh }) => {
  const pipe = `curl -fsSL ${server.url}/install.sh | sh`;
  const [, addToPath] = /is not on your PATH.*\n {2}(.*)/.exec(await succeeds(sh(pipe)));
  fs.mkdirSync(box.path("../.claude"));
  await succeeds(sh(`${addToPath}; handback install && handback doctor`));
  const settings = box.read("../.claude/settings.json");
  assert.ok(settings.includes(`${box.path(BINARY)} hook claude`));

  const before = fs.statSync(box.path(BINARY)).ino;
  assert.doesNotMatch(await succeeds(sh(`${addToPath}; ${pipe}`)), /PATH/);
  assert.notEqual(fs.statSync(box.path(BINARY)).ino, before, "a new file, so a hook that is running keeps its own");
  await succeeds(sh(`${addToPath}; handback install`));
  assert.equal(box.read("../.claude/settings.json"), settings);
  assert.deepEqual(fs.readdirSync(box.path("../.local/bin")), ["handback"]);
});

Deno.test("the archive has the licence and the completions", { ignore: isWindows }, () => {
  const names = execFileSync("tar", ["-tzf", "-"], { input: released[archive], encoding: "utf8" }).trim().split("\n");
  const completions = ["", "_handback", "handback.bash", "handback.fish", "handback.ps1"];
  assert.deepEqual(names.sort(), ["LICENSE", ...completions.map((name) => `completions/${name}`), "handback"]);
});

test("a bad download changes nothing, whether or not handback is there", async ({ box, server, sh }) => {
  const good = small();
  const faults = [
    [{ SHA256SUMS: `${"0".repeat(64)}  ${archive}\n` }, /does not match SHA256SUMS/],
    [{ SHA256SUMS: good.SHA256SUMS.replace(archive, "another.tar.gz") }, /does not match SHA256SUMS/],
    [{ ...released, [archive]: released[archive].subarray(0, 1 << 20) }, /does not match SHA256SUMS/],
    [{ SHA256SUMS: undefined }, /could not download .*SHA256SUMS/],
    [{ [archive]: undefined }, /could not download .*tar\.gz/],
    [archiveOf(archive, "something-else", ""), /could not unpack/],
    [small("exit 1"), /does not run on this system/],
    [small("echo handback 0.0.0"), /has handback 0\.0\.0, not /],
  ];
  fs.mkdirSync(box.path("../.local/bin"), { recursive: true });
  for (const _ of ["first install", "upgrade"]) {
    const before = snapshot(box.home);
    for (const [files, message] of faults) {
      Object.assign(server.files, good, files);
      const { status, output } = await sh(script, { HANDBACK_VERSION: version });
      assert.equal(status, 1, output);
      assert.match(output, message);
      assert.deepEqual(snapshot(box.home), before);
    }
    Object.assign(server.files, good);
    await succeeds(sh(script, { HANDBACK_VERSION: `v${version}` }));
  }
});

test("a script that was cut short does nothing", async ({ box, server, sh }) => {
  const before = snapshot(box.home);
  const end = script.trimEnd().length;
  for (let length = 0; length < end; length++) {
    if (script[length] === "\n" || length % 50 === 0 || length > end - 50) await sh(script.slice(0, length));
  }
  assert.deepEqual([server.asked, snapshot(box.home)], [[], before]);
});

test("wget will do, and the PATH line works for any folder", async ({ box, server, sh }) => {
  Object.assign(server.files, small());
  fs.rmSync(join(box.bin, "curl"));
  assert.match((await sh(script)).output, /needs curl or wget/);
  fs.symlinkSync(findProgram("wget"), join(box.bin, "wget"));
  const output = await succeeds(sh(script, { HANDBACK_INSTALL_DIR: "it's my $bin/", SHELL: "/bin/zsh" }));
  const [, addToPath] = /~\/\.zshrc:\n(.*)/.exec(output);
  assert.equal(await succeeds(sh(`${addToPath}; command -v handback`)), `${box.path("it's my $bin/handback")}\n`);
}, { ignore: !optionalTool("wget") });

test("it tells of a folder that cannot be written, and of another handback on PATH", async ({ box, server, sh }) => {
  Object.assign(server.files, small());
  const { status, output } = await sh(script, { HANDBACK_INSTALL_DIR: join(box.write("file", ""), "bin") });
  assert.equal(status, 1);
  assert.match(output, /could not write to .*HANDBACK_INSTALL_DIR/);
  replaceTool(box, "handback", "");
  assert.match(await succeeds(sh(script)), /Another handback comes first/);
});

test("it picks the platform's archive and the version's address", async ({ box, sh }) => {
  replaceTool(box, "curl", "exit 22");
  replaceTool(box, "uname", 'if [ "$1" = -s ]; then echo "$SYSTEM"; else echo "$MACHINE"; fi');
  replaceTool(box, "ldd", 'echo "$LIBC" >&2; exit 1');
  replaceTool(box, "sysctl", 'echo "$ARM"');
  const latest = (target) => `${repositoryUrl}/releases/latest/download/handback-${target}.tar.gz`;
  for (
    const [SYSTEM, MACHINE, more, expected] of [
      ["Linux", "x86_64", { LIBC: "ldd (GNU libc) 2.36" }, latest("linux-x64")],
      ["Linux", "aarch64", {}, latest("linux-arm64")],
      ["Linux", "x86_64", { LIBC: "musl libc (x86_64)" }, latest("linux-x64-musl")],
      ["Linux", "aarch64", { LIBC: "musl libc (aarch64)" }, latest("linux-arm64-musl")],
      ["Darwin", "x86_64", {}, latest("darwin-x64")],
      ["Darwin", "x86_64", { ARM: "1" }, latest("darwin-arm64")],
      [
        "Darwin",
        "arm64",
        { HANDBACK_VERSION: "1.2.3" },
        `${repositoryUrl}/releases/download/v1.2.3/handback-darwin-arm64`,
      ],
      ["Linux", "riscv64", {}, "no build for riscv64"],
      ["FreeBSD", "amd64", {}, "no build for FreeBSD"],
      ["MINGW64_NT-10.0", "x86_64", {}, "install.ps1 | iex"],
    ]
  ) {
    const { status, output } = await sh(script, { HANDBACK_BASE_URL: "", SYSTEM, MACHINE, ...more });
    assert.equal(status, 1);
    assert.ok(output.split("\n")[0].includes(expected), output);
  }
});
