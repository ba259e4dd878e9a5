// Writes a made-up session as Claude Code keeps it.
export class PastSession {
  lines = [];
  time = Date.now() - 3_600_000;

  constructor(public cwd, public id = crypto.randomUUID()) {}

  #add(type, content, more = {}) {
    const [uuid, timestamp] = [crypto.randomUUID(), new Date(this.time += 1000).toISOString()];
    const message = { role: type, content, ...type === "assistant" && { id: uuid, model: "scripted" } };
    this.lines.push({ type, uuid, timestamp, sessionId: this.id, cwd: this.cwd, message, ...more });
    return this;
  }

  prompt(text = "Fix the sum.") {
    return this.#add("user", text);
  }

  say(text) {
    return this.#add("assistant", [{ type: "text", text }]);
  }

  call(name, input, content = "", { is_error = false, ...toolUseResult } = {}) {
    const id = `toolu_${this.lines.length}`;
    this.#add("assistant", [{ type: "tool_use", id, name, input }]);
    return this.#add("user", [{ type: "tool_result", tool_use_id: id, content, is_error }], { toolUseResult });
  }

  /** The command is only written down. */
  shell(command, output = "", code = 0) {
    const text = code ? `Exit code ${code}\n${output}` : output;
    return this.call("Bash", { command }, text, { is_error: code > 0, stdout: output });
  }

  edit(name = "src/sum.js", old_string = `a - b${this.lines.length}`, new_string = "a + b", originalFile) {
    return this.call("Edit", { file_path: `${this.cwd}/${name}`, old_string, new_string }, "Updated.", {
      originalFile,
    });
  }

  test(passes) {
    return this.shell("npm test", `# tests 2\n# pass ${passes ? 2 : 1}\n# fail ${passes ? 0 : 1}\n`, passes ? 0 : 1);
  }

  fork() {
    const fork = new PastSession(this.cwd);
    return Object.assign(fork, { time: this.time, lines: this.lines.map((line) => ({ ...line, sessionId: fork.id })) });
  }

  text() {
    return this.lines.map((line) => `${JSON.stringify(line)}\n`).join("");
  }

  save(sandbox, name = `${this.id}.jsonl`) {
    return sandbox.write(`../.claude/projects/shop/${name}`, this.text());
  }
}
