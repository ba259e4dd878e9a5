import { mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import "./build_page.ts";
import { compileWithBun, repoRoot } from "./bun.ts";
import { ownTarget } from "./targets.ts";

const { suffix } = ownTarget;
const dist: string = join(repoRoot, "dist");
const fresh: string = join(dist, `building-${process.pid}${suffix}`);

mkdirSync(dist, { recursive: true });
compileWithBun("main.ts", fresh);
// A rename, because installed hooks may be running the old binary right now.
renameSync(fresh, join(dist, `handback${suffix}`));
console.log(`Built dist/handback${suffix}`);
