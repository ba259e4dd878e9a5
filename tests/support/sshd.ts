// A real sshd on loopback, whose logins get another sandbox's HOME.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { waitUntil } from "../hosts/rig/wait_until.ts";
import { findProgram, launcher } from "./sandbox.ts";
import { optionalTool } from "./tools.ts";

const sshd = optionalTool("sshd", ["/usr/sbin"]);
export const hasSshd = sshd !== undefined;

/** A port on loopback that takes connections and says nothing. */
export async function silentPort() {
  const sockets = [];
  const server = createServer((socket) => sockets.push(socket.on("error", () => {})));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => (sockets.forEach((socket) => socket.destroy()), once(server.close(), "close"));
  return { port: server.address().port, sockets, [Symbol.asyncDispose]: close };
}

/** Gives `near` an ssh that knows `far` as "far", and each of `otherPorts` by its name. */
export async function connect(near, far, otherPorts = {}) {
  const free = await silentPort();
  await free[Symbol.asyncDispose]();
  const file = (name) => join(far.dir, name);
  for (const key of ["host", "user"]) execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", file(key)]);
  const script = (path, line) => fs.writeFileSync(path, `#!/bin/sh\nexec ${line} "$@"\n`, { mode: 0o755 });
  script(join(far.bin, "handback"), `'${launcher.join("' '")}'`);
  script(join(near.bin, "ssh"), `${findProgram("ssh")} -F ${file("ssh_config")}`);
  const variables = Object.entries({ ...far.env, PATH: `${far.bin}:${process.env.PATH}` });
  fs.writeFileSync(
    file("sshd_config"),
    [
      `ListenAddress 127.0.0.1:${free.port}`,
      `HostKey ${file("host")}`,
      `AuthorizedKeysFile ${file("user.pub")}`,
      "StrictModes no\nPidFile none\nPasswordAuthentication no\nPermitUserRC no",
      `SetEnv ${variables.map(([name, value]) => `"${name}=${value}"`).join(" ")}\n`,
    ].join("\n"),
  );
  fs.writeFileSync(
    file("ssh_config"),
    [
      ...Object.entries({ far: free.port, ...otherPorts }).map(([name, port]) => `Host ${name}\nPort ${port}`),
      `Host *\nHostName 127.0.0.1\nIdentityFile ${file("user")}\nIdentitiesOnly yes`,
      // As for a user who lands in tmux at each login.
      "RemoteCommand tmux new -A\nRequestTTY yes",
      "StrictHostKeyChecking no\nUserKnownHostsFile /dev/null\nLogLevel ERROR\n",
    ].join("\n"),
  );
  // As root, sshd wants the folder that its service would make.
  if (process.getuid() === 0) fs.mkdirSync("/run/sshd", { recursive: true });
  const server = spawn(sshd, ["-D", "-e", "-f", file("sshd_config")], { stdio: ["ignore", "ignore", "pipe"] });
  const closed = once(server, "close");
  let log = "";
  server.stderr.on("data", (chunk) => log += chunk);
  await waitUntil(() => log.includes("Server listening"), () => `sshd:\n${log}`);
  return { [Symbol.asyncDispose]: () => (server.kill(), closed) };
}
