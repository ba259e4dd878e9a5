import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { sshCommand } from "../../lib/app/remote/route.ts";
import { lastTypedIn } from "../../lib/base/terminal_programs.ts";
import { showInTmux } from "../../lib/features/attention/tmux_alert.ts";
import { isWindows, Sandbox } from "../support/sandbox.ts";

const posix = { ignore: isWindows };

Deno.test("of two terminals that nothing tells apart, neither is taken for the session's", () => {
  const terminal = (pid, typedAt, cwd = "/shop") => ({ process: { pid }, typedAt, cwd, startedAt: pid });
  const chosen = (terminals, known) => lastTypedIn(terminals, known, "/shop")?.process.pid;
  assert.equal(chosen([terminal(1, 8000), terminal(2, 0)]), 1);
  assert.equal(chosen([terminal(1, 8000), terminal(2, 8000, "/blog")]), 1);
  assert.equal(chosen([terminal(1, 8000), terminal(2, 8000)], { pid: 1 }), 1);
  assert.equal(chosen([terminal(1, 8000), terminal(2, 8000)]), undefined);
});

Deno.test("an alert counts in tmux only if tmux took it, and tmux 3.2 gets it with no client named", posix, () => {
  using box = new Sandbox();
  const isShownBy = (script) => {
    fs.writeFileSync(join(box.bin, "tmux"), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    return showInTmux({ socket: "", pane: "%1" }, [{ tty: "/dev/pts/9" }], "Hello", box.env);
  };
  assert.deepEqual(['case "$*" in *"-c /dev"*) exit 1;; esac', "exit 1"].map(isShownBy), [true, false]);
});

Deno.test("a command for another machine looks where our installer and Homebrew put programs", posix, () => {
  const line = sshCommand("far", [], 'echo "$PATH"').at(-1);
  const path = execFileSync("/bin/sh", ["-c", line], { env: { HOME: "/home/me", PATH: "/bin" }, encoding: "utf8" });
  assert.match(path, /^\/bin:\/home\/me\/\.local\/bin:\/opt\/homebrew\/bin:.*\/home\/linuxbrew\/\.linuxbrew\/bin\n$/);
});
