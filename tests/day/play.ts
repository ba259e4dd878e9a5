// Plays one session in one real host.
import { once } from "node:events";
import { delimiter, join } from "node:path";
import { text } from "node:stream/consumers";
import { hostEnv, startAgent } from "../hosts/rig/agent.ts";
import type { Host } from "../hosts/rig/host.ts";
import { codexOnSharedServer } from "../hosts/rig/shared_server.ts";
import { hasTmux, openTerminal } from "../hosts/rig/terminal.ts";
import { launcher, Sandbox } from "../support/sandbox.ts";
import type { Board, Habit } from "./habit.ts";
import type { Played } from "./script.ts";
import { type Room, Seat } from "./seat.ts";
import { CONFIG, type Session } from "./session.ts";
import { installTapped } from "./tap.ts";

export async function play(
  host: Host,
  session: Session | Habit,
  toolchain: Record<string, string>,
  show: Room["show"],
): Promise<Played[]> {
  await using stack = new AsyncDisposableStack();
  const sandbox = stack.use(new Sandbox());
  setUpProject(sandbox, session.files);
  const PATH = [toolchain.PATH, hostEnv(sandbox).PATH].filter(Boolean).join(delimiter);
  // A login shell, as Codex starts, resets PATH.
  sandbox.write("../.bash_profile", `export PATH='${PATH}'\n`);

  const asking = "live" in session && session.asking;
  // Codex takes answers only through its shared server.
  if (asking && host.name === "codex") {
    host = stack.use(codexOnSharedServer(sandbox, 'sandbox_mode="read-only"', 'approval_policy="on-request"'));
  }
  host.prepare(sandbox);
  const launch = { env: { ...toolchain, PATH }, permissions: asking ? host.asking.permissions : undefined };
  const room: Room = { host, sandbox, tap: installTapped(sandbox, host.name), launch, played: [], show };

  async function seat(inTerminal: boolean): Promise<Seat> {
    const agent = stack.use(await startAgent(host, sandbox, { install: false }));
    const terminal = inTerminal ? stack.use(await agent.open(launch)) : undefined;
    if (terminal) stack.defer(() => show(squeezed(terminal.screen())));
    return new Seat(room, agent, terminal);
  }

  async function openBoard(first: RegExp): Promise<Board> {
    const argv = [...launcher, "board", "--watch"];
    const terminal = stack.use(openTerminal(sandbox, { argv, env: hostEnv(sandbox), cwd: sandbox.home }));
    const press: Board["press"] = async (keys, sees) => {
      terminal.keys(...keys);
      await terminal.waitFor(sees);
      show(`[board] ${keys.join(" ")}\n${squeezed(terminal.screen())}`);
    };
    await press([], first);
    return { press };
  }

  if ("live" in session) {
    const user: Played["faults"] = [];
    await session.live({
      host,
      sandbox,
      open: () => seat(true),
      openBoard,
      handback: async (...command) => void user.push(...await deadEnds(room, ...command)),
    }).catch((error) => user.push(`script: ${error.message}`));
    if (room.played.length === 0) throw new Error(user.join("\n"));
    room.played.at(-1)!.faults.push(...user);
  } else {
    // Codex is asked for the footer only where a person is watching.
    const only = await seat(host.name === "codex" && hasTmux);
    for (const turn of session.turns) await only.turn(turn);
  }
  return room.played;
}

function setUpProject(sandbox: Sandbox, files: Record<string, string>): void {
  sandbox.initRepo(files);
  const remote = join(sandbox.dir, "remote.git");
  sandbox.git("init", "-q", "--bare", remote);
  sandbox.git("remote", "add", "origin", remote);
  sandbox.git("push", "-qu", "origin", "main");
  sandbox.configure(CONFIG);
}

/** It does not block, since the scripted model lives in this process. */
async function deadEnds({ sandbox, show }: Room, args: string[], sees: RegExp, expected = 0): Promise<string[]> {
  const child = sandbox.start(args, { env: { PATH: hostEnv(sandbox).PATH } });
  child.stdin.end();
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  const seen = `$ handback ${args.join(" ")}\n${stdout}${stderr}`;
  show(seen);
  return status === expected && sees.test(stdout + stderr) ? [] : [`dead end: exit ${status}, wanted ${sees}\n${seen}`];
}

function squeezed(screen: string): string {
  return screen.replace(/ +$/gm, "").replace(/\n{2,}/g, "\n");
}
