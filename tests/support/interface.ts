// What scripts can rely on, read off the product: its commands, their flags and the fields of their JSON.
import { Agent, GOOD_REPORT } from "./agent.ts";
import { initNodeProject } from "./project.ts";
import { Sandbox } from "./sandbox.ts";

/** One line per command, word of its usage, flag and choice of a flag. */
export function readCommands(): string[] {
  using box = new Sandbox();
  const section = (help, title) => new RegExp(`^${title}\\n((?:  .*\\n?)+)`, "m").exec(help)?.[1] ?? "";
  const all = (text, pattern) => Array.from(text.matchAll(pattern));
  return all(section(box.run(["--help"]).stdout, "Commands"), /^ {2}(\w+)/gm).flatMap(([, command]) => {
    const help = box.run([command, "--help"]).stdout;
    const words = all(section(help, "Usage").replace(`handback ${command}`, ""), /\b[a-z]+\b/g).map(([word]) => word);
    const flags = all(section(help, "Flags"), /^ {2}(--[\w-]+)(?: ([a-z|]+) )?/gm).flatMap(([, flag, choices]) => [
      flag,
      ...choices?.split("|").map((choice) => `${flag} ${choice}`) ?? [],
    ]);
    return [command, ...[...words, ...flags].map((rest) => `${command} ${rest}`)];
  });
}

/** One line per JSON field, with its type, after sessions that fill every list. No command in here is run. */
export function readJsonFields(): string[] {
  using box = new Sandbox();
  initNodeProject(box);
  box.configure({ tests: { commands: ["./verify"] }, guard: { rules: [{ id: "a.b", command: "a b" }] } });
  box.run(["install", "--host", "claude"]);
  const peer = new Agent(box, { id: "peer" });
  peer.prompt();
  peer.write("src/sum.js");
  peer.stop("Shall I go on?");
  peer.send("Elicitation", { message: "Which account?" });

  const agent = new Agent(box, { id: "busy", host: "codex" });
  agent.prompt();
  agent.write("src/sum.js");
  agent.write("test/sum.test.js", box.read("test/sum.test.js").replace('test("', 'test.skip("'));
  agent.write("../outside.md");
  box.run(["allow", box.json(["show", agent.id]).stops[0].code]);
  agent.shell("cat README.md", { effect: () => box.write("src/by_the_user.js", "x") });
  agent.shell("git reset --hard");
  agent.shell("npm test", { exit: 1 });
  agent.log({
    payload: { type: "token_count", info: { last_token_usage: { total_tokens: 50 }, model_context_window: 200 } },
  });
  agent.shell("handback status --task Sums");
  for (const take of [1, 2, 3, 4]) {
    agent.stop(
      `${GOOD_REPORT} All tests pass.\n\n## ⏳ PENDING\n**you: add key ${take}**\n\nIt goes in the dashboard.`,
    );
  }

  const exported = box.run(["log", "export"]).stdout;
  const outputs = {
    "board": box.json(["board"]),
    "inbox": box.json(["inbox"]),
    "show": box.json(["show", agent.id]),
    "status": box.json(["status"], { env: { CODEX_THREAD_ID: agent.id } }),
    "lint": box.json(["lint"], { input: "## ✅ DONE\nNo title." }),
    "explain": box.json(["explain"], { input: "git reset --hard && npm test" }),
    "log": box.json(["log"]),
    "log export": exported.trim().split("\n").map((line) => JSON.parse(line)),
    "log verify": box.json(["log", "verify"]),
    "log verify (altered)": box.json(["log", "verify", "-", "--key", box.run(["log", "key"]).stdout.trim()], {
      input: exported.replace("npm test", "npm best"),
    }),
    "doctor": box.json(["doctor", "--host", "claude", "--host", "codex"]),
  };
  box.write(".handback.jsonc", '{ "unknown": 1 }');
  outputs.config = box.json(["config"]);
  return [...new Set(Object.entries(outputs).flatMap(([command, value]) => fieldsOf(value, `${command} `)))].sort();
}

function fieldsOf(value, path: string): string[] {
  if (Array.isArray(value)) return [`${path}: array`, ...value.flatMap((item) => fieldsOf(item, `${path}[]`))];
  if (value === null || typeof value !== "object") return [`${path}: ${value === null ? "null" : typeof value}`];
  return Object.entries(value).flatMap(([key, inner]) => fieldsOf(inner, `${path}.${key}`));
}
