// What the page does with hostile text, a list that moves, and a server that goes away.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { waitUntil } from "../hosts/rig/wait_until.ts";
import { Agent } from "../support/agent.ts";
import { DECISION } from "../support/answers.ts";
import { chromiumPath, launchBrowser } from "../support/browser.ts";
import { Sandbox } from "../support/sandbox.ts";
import { startServer } from "../support/server.ts";
import { connect, hasSshd, silentPort } from "../support/sshd.ts";
import { assertSound, openPage } from "./support.ts";

const needsBrowser = { ignore: !chromiumPath };
const markup = (field) => `<img src=x onerror=alert(1) id=${field}>`;

function newSandbox() {
  const box = new Sandbox();
  box.initRepo();
  box.configure({ report: { mode: "off" }, tests: { mode: "observe" }, notify: "off" });
  return box;
}

Deno.test("markup in every field that an agent can write stays text", needsBrowser, async () => {
  using box = newSandbox();
  const cwd = box.path(markup("project"));
  const file = (name) => join(markup("project"), name);
  box.write(file("package.json"), '{"scripts":{"test":"node --test"}}');
  for (const args of [["init", "-qb", "<b>branch</b>"], ["add", "-A"], ["commit", "-qm", "Start"]]) {
    box.git("-C", cwd, ...args);
  }
  const [agent, stopped, asking, running] = ["claude", "codex", "claude", "claude"].map((host, at) =>
    new Agent(box, { host, cwd, id: markup(`session${at}`) })
  );
  agent.prompt(markup("prompt"));
  agent.write(file(`${markup("file")}.js`), `${markup("line")}\n`);
  agent.shell("git commit -am Work", {
    effect: () => [["add", "-A"], ["commit", "-qm", markup("commit")]].forEach((args) => box.git("-C", cwd, ...args)),
  });
  agent.shell(`npm test -- '${markup("run")}'`, {
    exit: 1,
    output: `not ok 1 - ${markup("failing")}\n# tests 1\n# pass 0\n# fail 1`,
  });
  agent.stop(
    `${
      markup("answer")
    } ![picture](/icon.png) [script](javascript:alert(1)) [own](#/digest) [docs](https://example.com/)\n\n` +
      `## ❓ DECISION\n**${markup("title")}?**\n\n${markup("detail")}\n\n1. ${markup("option")}\n2. No`,
  );
  stopped.prompt("Tidy up");
  stopped.shell(`echo '${markup("guard")}' && echo x > ~/outside.txt`);
  asking.prompt("Ask");
  asking.send("PermissionRequest", {
    tool_name: "Bash",
    tool_input: { command: `echo '${markup("command")}\u202e${"x".repeat(300)}' end` },
  });
  const choices = { multiSelect: true, options: [{ label: markup("label"), description: markup("description") }] };
  for (
    const [tool_name, tool_input] of [
      ["Edit", { file_path: join(cwd, markup("edited")), old_string: markup("old"), new_string: markup("new") }],
      ["AskUserQuestion", { questions: [{ question: markup("question"), header: "Pick", ...choices }] }],
      ["ExitPlanMode", { plan: `# Plan\n\n${markup("plan")}` }],
      [`mcp__${markup("tool")}`, { field: markup("input") }],
    ]
  ) asking.send("PermissionRequest", { tool_name, tool_input });
  running.prompt("Run");
  running.send("PreToolUse", running.call("Write", { file_path: join(cwd, markup("running")), content: "" }));

  await using server = await startServer(box);
  await using browser = await launchBrowser();
  await using page = await openPage(browser, 390, server.pairUrl);
  async function shows(...fields) {
    for (const field of fields) await page.sees(markup(field));
    assert.equal(await page.locator("main :is(img, b, script), [onerror]").count(), 0);
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 390);
  }
  await shows("project", "prompt", "title", "detail", "option", "command", "guard");
  await shows("edited", "old", "new", "question", "label", "description", "plan", "tool", "input");
  await page.sees("Carry out this plan?");
  for (const text of ["<b>branch</b>", `\ufffd${"x".repeat(300)}' end`]) await page.sees(text);
  assert.doesNotMatch(page.url(), /pair=/);
  await page.go("Since you left");
  await page.sees("Timeline");
  await shows("project", "prompt", "title");
  await page.go("Agents");
  await shows("running", "prompt");
  await page.go(markup("prompt"));
  await shows("answer", "run", "failing", "commit", "file");
  assert.deepEqual(await page.locator(".prose a").evaluateAll((links) => links.map(({ href }) => href)), [
    "https://example.com/",
  ]);
  await page.go("Review changes");
  await shows("file", "line");
  await page.button("Undo").click();
  await page.button("Undo 1 file").waitFor();
  await shows("commit");
  assert.deepEqual(await page.context().cookies(), []);
});

Deno.test(
  "a tap just after the list has moved sends nothing, and the page outlasts its server",
  needsBrowser,
  async () => {
    using box = newSandbox();
    const asks = (id) => {
      const agent = new Agent(box, { id });
      agent.prompt(`Task of ${id}`);
      agent.stop(DECISION);
    };
    const queued = () => box.json(["board"]).filter(({ queued }) => queued.length > 0).map(({ session }) => session);
    await using server = await startServer(box);
    await using browser = await launchBrowser();
    await using page = await openPage(browser, 1280, server.pairUrl);
    await page.sees("Nothing needs you");
    await assertSound(page, "the empty inbox");
    for (const id of ["first", "second"]) asks(id);
    await page.card("Task of second").getByRole("button", { name: /SQLite/ }).click({ trial: true });
    await page.keyboard.press("j");
    // The tap lands on the second card at the moment when it takes the place of the first.
    await page.evaluate(() =>
      new MutationObserver((_, observer) => {
        if (document.querySelectorAll("article").length > 1) return;
        observer.disconnect();
        document.querySelector(".option").click();
      }).observe(document.body, { childList: true, subtree: true })
    );
    box.run(["inbox", "--dismiss", "first"]);
    await page.told(/The list had just moved/);
    await page.button(/SQLite/).click({ trial: true });
    await page.keyboard.press("1");

    await server[Symbol.asyncDispose]();
    await page.sees("Reconnecting");
    assert.deepEqual(queued(), []);
    await page.getByRole("textbox").fill("Neither");
    await page.keyboard.press("Enter");
    await page.sees("Not confirmed");
    await assertSound(page, "a lost server");
    asks("third");
    await using _again = await startServer(box, { args: ["serve", "--port", server.port] });
    await page.sees("Task of third");
    assert.equal(await page.getByText("Reconnecting").count(), 0);
    await page.keyboard.press("Enter");
    await page.sees("Queued for project");
    assert.deepEqual(queued(), ["second"]);

    box.run(["pair", "--revoke", box.json(["pair", "--list"])[0].id]);
    asks("fourth");
    await page.sees("Pair this device");
  },
);

Deno.test(
  "a card with several questions is answered, and 5,000 files and a 1 MB answer load in parts",
  needsBrowser,
  async () => {
    using box = newSandbox();
    const agent = new Agent(box);
    agent.prompt();
    agent.shell("node generate.js", {
      effect() {
        box.write("a.md", Array.from({ length: 1500 }, (_, at) => `This is line ${at + 1}.\n`).join(""));
        for (let at = 1; at < 5000; at++) box.write(`f/${String(at).padStart(4, "0")}.md`, "One line\n");
      },
    });
    agent.stop(Array.from({ length: 1000 }, (_, at) => `Part ${at}: ${"word ".repeat(200)}`).join("\n\n"));
    await using server = await startServer(box);
    await using browser = await launchBrowser();
    await using page = await openPage(browser, 1280, server.pairUrl);
    await page.go("Agents");
    await page.go("Add a greeting");
    await page.button("Show more of the answer").waitFor();
    assert.equal(await page.getByText("Part 50:").count(), 0);
    await page.button("Show more of the answer").click();
    await page.sees("Part 50:");
    await page.go("Review changes");
    await page.getByText("Show more files (4,980 left)").click();
    await page.sees("0039.md");
    assert.equal(await page.getByText("This is line 1500.").count(), 0);
    await page.getByText("Show more of this file").click();
    await page.sees("This is line 1500.");

    const asking = new Agent(box, { id: "asking" });
    const question = (question, multiSelect, ...labels) => ({
      question,
      multiSelect,
      header: "Pick",
      options: labels.map((label) => ({ label, description: `About ${label.length} letters` })),
    });
    const call = asking.call("AskUserQuestion", {
      questions: [question("Where?", true, "Web", "Phone", "Watch"), question("When?", false, "Now", "Later")],
    });
    asking.prompt();
    for (const event of ["PreToolUse", "PermissionRequest"]) asking.send(event, call);
    const hook = box.start(["hook", "claude", "--wait"], { env: asking.env });
    hook.stdin.end(JSON.stringify(asking.payload("PermissionRequest", call)));
    const replied = once(hook.stdout, "data");
    await page.go("Inbox");
    for (const name of ["Watch", "Web", "Now About 3 letters", "Later"]) await page.button(name).click();
    assert.deepEqual(await page.locator("article h2").allInnerTexts(), ["Where?", "When?"]);
    await assertSound(page, "a card");
    await page.button("Send these answers").click();
    assert.deepEqual(JSON.parse((await replied)[0]).hookSpecificOutput.decision.updatedInput.answers, {
      "Where?": "Web, Watch",
      "When?": "Later",
    });
    asking.send("PostToolUse", { ...call, tool_response: {} });
    await page.told(/^Delivered/);
  },
);

Deno.test(
  "through ssh -L, the page shows and answers another machine's agent",
  { ignore: !chromiumPath || !hasSshd },
  async () => {
    using near = new Sandbox();
    using far = newSandbox();
    await using _sshd = await connect(near, far);
    near.configure({ machines: ["far"] });
    const agent = new Agent(far);
    agent.prompt();
    agent.write("far.md", "Far away\n");
    agent.stop(DECISION);
    await using server = await startServer(near);
    const free = await silentPort();
    await free[Symbol.asyncDispose]();
    const forward = ["-N", "-v", "-L", `127.0.0.1:${free.port}:127.0.0.1:${server.port}`, "far"];
    const tunnel = spawn(join(near.bin, "ssh"), forward, { stdio: ["ignore", "ignore", "pipe"] });
    await using _tunnel = { [Symbol.asyncDispose]: () => (tunnel.kill(), once(tunnel, "close")) };
    let log = "";
    tunnel.stderr.on("data", (chunk) => log += chunk);
    await waitUntil(() => log.includes("Local forwarding listening"), () => log);

    await using browser = await launchBrowser();
    await using page = await openPage(
      browser,
      1280,
      near.json(["pair", "--url", `http://127.0.0.1:${free.port}`]).pairUrl,
    );
    await page.card("claude on far").getByRole("button", { name: /SQLite/ }).click();
    await page.told(/^Queued/);
    assert.deepEqual(far.json(["board"])[0].queued, ["Option 2: SQLite: one file."]);
    await page.go("Agents");
    await page.go("Add a greeting");
    await page.go("Review changes");
    await page.sees("Far away");
  },
);
