import { childProcessModule } from "../base/lazy_modules.ts";
import { onPath } from "../base/on_path.ts";
import { isTerminal, print } from "./output.ts";

/** Shows `text` in the user's pager at a terminal, and prints it anywhere else. */
export async function page(text: string): Promise<void> {
  if (!isTerminal()) return print(text);
  const { env } = process;
  const pager = env.GIT_PAGER ?? env.PAGER ?? (onPath("less", env).length > 0 ? "less" : "");
  if (pager.trim() === "" || pager === "cat") return print(text);
  // As for git, the pager is a shell command, and less keeps colours and ends at once on a short text.
  const child = childProcessModule().spawn(pager, {
    shell: true,
    stdio: ["pipe", "inherit", "inherit"],
    env: { LESS: "FRX", ...env },
  });
  const ignore = (): void => {};
  process.on("SIGINT", ignore);
  child.stdin.on("error", ignore).end(`${text}\n`);
  const status = await new Promise<number | null>((resolve) =>
    child.on("close", resolve).on("error", () => resolve(127))
  );
  process.off("SIGINT", ignore);
  if (status === 127) print(text);
}
