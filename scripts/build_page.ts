// Bundles the page into dist/page.json, which the server imports. Each file is in base64, by its path.
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../lib/base/atomic_write.ts";
import { bunBinary, repoRoot } from "./bun.ts";

const source: string = join(repoRoot, "lib", "web", "page");
const FLAGS: string[] = ["--production", "--target=browser", "--jsx-runtime=automatic", "--jsx-import-source=preact"];

function bundle(entry: string): string {
  return execFileSync(bunBinary(), ["build", ...FLAGS, entry], { cwd: source, encoding: "base64" });
}

const files: Record<string, string> = { "app.js": bundle("main.tsx"), "app.css": bundle("styles/all.css") };
for (const name of readdirSync(join(source, "static")).sort()) {
  files[name] = readFileSync(join(source, "static", name), "base64");
}
mkdirSync(join(repoRoot, "dist"), { recursive: true });
writeAtomically(join(repoRoot, "dist", "page.json"), JSON.stringify(files));
