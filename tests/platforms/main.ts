// deno task test:platforms [windows] [arm64]: the black-box suite against other platforms' builds, on Linux x64.
//   windows  needs Wine 10, on PATH or in a Debian tree that WINE_ROOT names (see wine_in_chroot.sh)
//   arm64    needs Debian's qemu-user-static and libc6-arm64-cross
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { quoteWord } from "../../lib/shell/quote.ts";
import { repoRoot } from "../../scripts/bun.ts";
import { compileFor } from "../../scripts/release/build_archive.ts";
import { npmPackage } from "../../scripts/release/npm_package.ts";
import { targetNamed } from "../../scripts/targets.ts";
import { findProgram, NEEDS_GIT } from "../support/sandbox.ts";
import { readJunit } from "./junit.ts";

const ARM_LIBRARIES = "/usr/aarch64-linux-gnu";

// The tests that an emulator cannot run, by the start of their name. Any other failure fails the task.
const NEED_A_REPO = [
  "the footer is asked for on every prompt",
  "cursor: the guard denies",
  "demo shows every part",
  "claims of a commit or a push",
  "weakened tests are named",
];
// Without binfmt_misc, which would change the whole system, the arm64 binary starts only through our wrapper.
const START_THE_BINARY_DIRECTLY = [
  "cursor: install writes flat entries",
  "a sound install passes",
  "doctor catches: the host is old",
  "doctor catches: the clock was set back",
  "doctor catches: git is gone",
  "doctor catches: a hook failed",
  "the written command runs in sh",
  "a renamed binary's hooks",
  "a Homebrew install is named",
];

const platforms = {
  // The tests themselves run in Deno for Windows, so every path and variable is a Windows one.
  windows(dir, report) {
    const wine = process.env.WINE_ROOT ? [join(repoRoot, "tests/platforms/wine_in_chroot.sh")] : [];
    const env = { WINEPREFIX: join(dir, "wine"), WINEDEBUG: "-all", XDG_RUNTIME_DIR: dir };
    const version = /^wine-(\d+)/.exec(run([...wine, "wine", "--version"], env).stdout ?? "")?.[1];
    if (!(version >= 10)) {
      throw new Error(
        "The Windows build needs Wine 10. Install it, or as root:\n" +
          "  debootstrap --variant=minbase --include=wine,wine64 trixie DIR\n  WINE_ROOT=DIR deno task test:platforms",
      );
    }
    const binary = join(dir, "handback.exe");
    compileFor(targetNamed("windows-x64"), binary);
    const deno = join(npmPackage(`@deno/win32-x64@${Deno.version.deno}`), "deno.exe");
    const tests = ["--no-lock", "--node-modules-dir=manual", "tests/platforms/windows_test.ts"];
    run([...wine, "wine", deno, ...testArguments(`Z:${report}`), ...tests], {
      ...env,
      HANDBACK_TEST_TARGET: `Z:${binary}`,
      HANDBACK_TEST_WITHOUT_GIT: "1",
    });
    run([...wine, "wineserver", "--wait"], env);
    return ({ name, failure }) => failure.includes(NEEDS_GIT) || NEED_A_REPO.some((start) => name.startsWith(start));
  },

  arm64(dir, report) {
    const qemu = findProgram("qemu-aarch64-static");
    if (!qemu || !fs.existsSync(ARM_LIBRARIES)) {
      throw new Error("The arm64 build needs qemu: apt-get install qemu-user-static libc6-arm64-cross");
    }
    const [binary, wrapper] = [join(dir, "handback"), join(dir, "emulate")];
    compileFor(targetNamed("linux-arm64"), binary);
    const line = [qemu, "-L", ARM_LIBRARIES, binary].map(quoteWord).join(" ");
    fs.writeFileSync(wrapper, `#!/bin/sh\nexec ${line} "$@"\n`, { mode: 0o755 });
    run([process.execPath, ...testArguments(report)], { HANDBACK_TEST_TARGET: wrapper });
    return ({ name }) => START_THE_BINARY_DIRECTLY.some((start) => name.startsWith(start));
  },
};

function testArguments(report) {
  return ["test", "-A", "--no-check", "--parallel", "--reporter=dot", `--junit-path=${report}`, "tests/blackbox"];
}

// Through pipes, because Wine cannot hand every kind of terminal or file to a Windows program.
function run([program, ...args], env) {
  const options = { cwd: repoRoot, env: { ...process.env, ...env }, encoding: "utf8", maxBuffer: 1 << 28 };
  return spawnSync(program, args, options);
}

function passes(name) {
  // In /tmp, which a chroot shares.
  const dir = fs.mkdtempSync("/tmp/handback-platforms-");
  try {
    console.log(`== ${name}: this can take a quarter of an hour`);
    const report = join(dir, "report.xml");
    const cannotRun = platforms[name](dir, report);
    const ran = readJunit(fs.readFileSync(report, "utf8")).filter(({ skipped }) => !skipped);
    const unpassed = ran.filter(({ failure }) => failure);
    const failed = unpassed.filter((test) => !cannotRun(test));
    for (const test of unpassed.filter(cannotRun)) console.log(`cannot run here: ${test.name}`);
    for (const test of failed) console.log(`\nFAILED: ${test.name}\n${test.failure}`);
    const passed = ran.length - unpassed.length;
    console.log(
      `${name}: ${passed} passed, ${failed.length} failed, ${unpassed.length - failed.length} cannot run here`,
    );
    return passed > 0 && failed.length === 0;
  } catch (error) {
    console.error(error.message);
    return false;
  } finally {
    fs.rmSync(dir, { recursive: true, force: true });
  }
}

const asked = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(platforms);
if (asked.some((name) => !Object.hasOwn(platforms, name))) {
  console.error(`The platforms: ${Object.keys(platforms).join(", ")}.`);
  process.exit(2);
}
process.exit(asked.map(passes).every(Boolean) ? 0 : 1);
