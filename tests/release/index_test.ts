import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { homebrewTap, repository, repositoryUrl } from "../../lib/base/repository.ts";
import { version } from "../../lib/base/version.ts";
import { repoRoot } from "../../scripts/bun.ts";
import { releaseTargets } from "../../scripts/targets.ts";
import { optionalTool } from "../support/tools.ts";
import { runRelease, scratchDir, sha256 } from "./release.ts";

const dir = scratchDir();
for (const { archive } of releaseTargets) fs.writeFileSync(join(dir, archive), archive);
const files = runRelease(dir, ["--index-only"]);
const source = (name) => fs.readFileSync(join(repoRoot, name), "utf8");

Deno.test("the sums cover every archive, and the formula pairs each address with its sum", () => {
  const sums = releaseTargets.map(({ archive }) => `${sha256(archive)}  ${archive}\n`);
  assert.equal(String(files.SHA256SUMS), sums.join(""));
  const blocks = [...String(files["handback.rb"]).matchAll(/on_(\w+) do|url "(.*)"\s+sha256 "(.*)"/g)];
  const download = (target) => {
    const archive = `handback-${target}.tar.gz`;
    return `${repositoryUrl}/releases/download/v${version}/${archive} ${sha256(archive)}`;
  };
  assert.deepEqual(blocks.map(([, on, url, sum]) => on ?? `${url} ${sum}`), [
    ...["macos", "arm", download("darwin-arm64"), "intel", download("darwin-x64")],
    ...["linux", "arm", download("linux-arm64"), "intel", download("linux-x64")],
  ]);
});

Deno.test("the formula is valid Ruby", { ignore: !optionalTool("ruby") }, () => {
  assert.match(execFileSync("ruby", ["-c", join(dir, "handback.rb")], { encoding: "utf8" }), /Syntax OK/);
});

Deno.test("the scripts and the docs have the repository's address", () => {
  for (const name of ["install.sh", "install.ps1"]) assert.doesNotMatch(String(files[name]), /@[A-Z_]+@/);
  const docs = source("docs/install.md");
  const named = [...docs.matchAll(/(?:github\.com\/|--repo )([\w-]+\/[\w-]+)/g)].map(([, name]) => name);
  assert.deepEqual([...new Set(named)], [repository]);
  assert.ok(docs.includes(`brew install ${homebrewTap.replace("homebrew-", "")}/handback`));
});

Deno.test("the workflow builds every target", () => {
  const built = [...source(".github/workflows/release.yml").matchAll(/\{ target: ([\w-]+)/g)].map(([, name]) => name);
  assert.deepEqual(built, releaseTargets.map(({ name }) => name));
});

Deno.test("a release needs the version's tag, in the repository that the scripts name", () => {
  const check = (...args) =>
    execFileSync(process.execPath, ["run", "-A", "scripts/check_tag.ts", ...args], { cwd: repoRoot, stdio: "pipe" });
  assert.equal(String(check(`v${version}`, repository)), `tap=${homebrewTap}\n`);
  assert.throws(() => check("v0.0.0", repository), /version in deno\.json/);
  assert.throws(() => check(`v${version}`, "someone/fork"), /repository\.ts says/);
});
