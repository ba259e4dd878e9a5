// Fetches the agents' transcripts that these projects publish in their own repos, for `handback audit FOLDER`.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, posix, resolve } from "node:path";

const REPOS: readonly string[] = [
  "chikachow/cyspbot",
  "ClusterCockpit/cc-backend",
  "desplega-ai/agent-swarm",
  "eitatech/gatomia-vscode",
  "entireio/auth-go",
  "entireio/cli",
  "entireio/git-sync",
  "entireio/skills",
  "EntityProcess/agentv",
  "FSM1/cipher-box",
  "jdx/communique",
  "jdx/fnox",
  "jdx/hk",
  "melagiri/code-insights",
  "obsessiondb/chkit",
  "PackmindHub/context-evaluator",
  "savekirk/session-bridge",
  "shunkakinoki/dotfiles",
  "raman325/lock_code_manager",
  "roo-oliv/monodreams",
  "scottdensmore/agent-brain-visualizer",
  "gregszero/ned",
  "mseele/sve-backend",
  "punt-labs/langlearn-tts",
  "ASRagab/optimize-anything",
];
const REFS: readonly string[] = ["refs/heads/entire/checkpoints*", "refs/entire/checkpoints*"];

function gitIn(dir: string, ...args: string[]): Buffer {
  return execFileSync("git", ["-C", dir, ...args], { maxBuffer: 2 ** 30 });
}

/** A session is saved again at each commit, and its longest copy is the whole one. */
function writeTranscripts(clone: string, folder: string): void {
  const longest = new Map<string, { id: string; size: number }>();
  for (
    const ref of `${gitIn(clone, "for-each-ref", "--format=%(refname)")}`.match(/.*entire\/.*checkpoints.*/g) ?? []
  ) {
    const listed = `${gitIn(clone, "ls-tree", "-rl", ref)}`.matchAll(/blob (\w+) +(\d+)\t(.+)/g);
    const files = new Map(Array.from(listed, ([, id, size, path]) => [path!, { id: id!, size: Number(size) }]));
    for (const [path, file] of files.entries().filter(([path]) => /(?:full\.jsonl|raw_transcript)$/.test(path))) {
      const about = files.get(posix.join(posix.dirname(path), "metadata.json"));
      const session = (about && /"session_id": *"(.+?)"/.exec(`${gitIn(clone, "show", about.id)}`)?.[1]) ?? file.id;
      if (file.size > (longest.get(session)?.size ?? 0)) longest.set(session, file);
    }
  }
  for (const { id } of longest.values()) writeFileSync(join(folder, `${id}.jsonl`), gitIn(clone, "show", id));
}

const [folder, ...clones] = process.argv.slice(2).map((path) => resolve(process.env.INIT_CWD ?? ".", path));
if (!folder) {
  console.error("Usage: deno task recordings FOLDER [CLONE…]. With no clones, it fetches the known projects.");
  process.exit(2);
}
mkdirSync(folder, { recursive: true });
for (const clone of clones) writeTranscripts(clone, folder);
for (const repo of clones.length > 0 ? [] : REPOS) {
  console.log(repo);
  const clone = mkdtempSync(join(tmpdir(), "handback-recordings-"));
  try {
    gitIn(clone, "init", "-q", "--bare");
    gitIn(clone, "fetch", "-q", "--depth=1", `https://github.com/${repo}`, ...REFS.map((refs) => `${refs}:${refs}`));
    writeTranscripts(clone, folder);
  } catch {
    console.error(`${repo} is left out, since git failed.`);
    process.exitCode = 1;
  } finally {
    rmSync(clone, { recursive: true });
  }
}
