// A copy of the source in which all that one feature exports fails.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { repoRoot } from "../../scripts/bun.ts";
import { ATTENDED } from "../support/agent.ts";
import { initNodeProject } from "../support/project.ts";
import { isWindows, Sandbox, underDeno } from "../support/sandbox.ts";

const WORKS = {
  guard: ({ call }) => call.hookSpecificOutput?.permissionDecision === "ask",
  report: ({ stop }) => /section/i.test(stop.reason ?? ""),
  proof: ({ stop }) => /No test has run/.test(stop.reason ?? ""),
  attention: ({ wait }) => wait.terminalSequence !== undefined,
  footer: ({ prompt }) => /status/.test(prompt.hookSpecificOutput?.additionalContext ?? ""),
};

for (const broken of Object.keys(WORKS)) {
  Deno.test(
    `${broken} fails, and the other features go on`,
    { ignore: underDeno || isWindows },
    async () => {
      using box = new Sandbox();
      initNodeProject(box);
      box.configure({ footer: "on" });
      box.expectErrors(/failed and was skipped: out of order/);
      fs.mkdirSync(join(repoRoot, "dist"), { recursive: true });
      // Within the repo, so that its imports resolve.
      const copy = fs.mkdtempSync(join(repoRoot, "dist", "broken-"));
      try {
        for (const name of ["lib", "adapters", "deno.json"]) {
          fs.cpSync(join(repoRoot, name), join(copy, name), { recursive: true });
        }
        const folder = join(copy, "lib/features", broken);
        for (const name of fs.readdirSync(folder).filter((name) => name.endsWith(".ts"))) {
          const source = fs.readFileSync(join(folder, name), "utf8");
          const names = Array.from(source.matchAll(/^export (?:async )?function (\w+)/gm), ([, one]) => one);
          const broken = names.map((one) => `${one} = () => { throw new Error("out of order"); };\n`);
          fs.appendFileSync(join(folder, name), broken.join(""));
        }
        fs.rmSync(join(copy, "deno.json"));
        fs.writeFileSync(join(copy, "lib/base/version.ts"), 'export const version = "0";');
        const { replyTo } = await import(pathToFileURL(join(copy, "lib/hook/serve.ts")).href);
        const send = (hook_event_name, fields) =>
          replyTo("claude", { session_id: "s", cwd: box.project, hook_event_name, ...fields }, {
            ...box.env,
            ...ATTENDED,
          }, Date.now());

        const prompt = await send("UserPromptSubmit", { prompt: "Work" });
        const edit = { tool_name: "Edit", tool_input: { file_path: box.path("src/sum.js") }, tool_use_id: "1" };
        await send("PreToolUse", edit);
        box.write("src/sum.js", "changed");
        await send("PostToolUse", edit);
        const call = await send("PreToolUse", { tool_name: "Bash", tool_input: { command: "git reset --hard" } });
        const wait = await send("PermissionRequest", { tool_name: "Read" });
        const stop = await send("Stop", { last_assistant_message: "Done." });

        const working = Object.keys(WORKS).filter((name) => WORKS[name]({ prompt, call, wait, stop }));
        assert.deepEqual(working, Object.keys(WORKS).filter((name) => name !== broken));
        assert.doesNotMatch(box.read(join(box.state, "faults.jsonl")), /The store/);
      } finally {
        fs.rmSync(copy, { recursive: true });
      }
    },
  );
}
