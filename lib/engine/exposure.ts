// The secrets that a call's result would show to the model.
import { resolve } from "node:path";
import { isSecretFile } from "../base/precious_files.ts";
import { isOrdinary, type Secret, stringsIn } from "../base/secret_values.ts";
import { printsSecrets } from "../base/secret_stores.ts";
import type { EventOf, Tool } from "../model/event.ts";
import type { SecretSources } from "../model/secrets.ts";
import type { CallContext } from "./context.ts";

export async function secretsShown(
  { event: { call: { tool }, result, response, cwd }, files }: CallContext<EventOf<"tool-end">>,
  sources: Omit<SecretSources, "cwd">,
): Promise<Secret[]> {
  const text = stringsIn(response ?? result.output).join("\n");
  if (text.length < 8) return [];
  const named = filesNamed(tool, cwd).filter((path) => isSecretFile(path.replaceAll("\\", "/")));
  const finder = await files.secrets({ ...sources, cwd, files: [...sources.files ?? [], ...named] });
  const isStore = tool.kind === "shell" && printsSecrets(tool.command);
  const bare = (result.output ?? "").trim();
  // A store that is asked for one value prints it with no name.
  const asNamed = isStore && /^\S+$/.test(bare) && /\d/.test(bare) && !isOrdinary(bare) ? `\nsecret=${bare}` : "";
  const found = await finder.find(text + asNamed, isStore ? "pairs" : "lines");
  // The model knows what it wrote itself.
  const own = found.length > 0 ? stringsIn("input" in tool ? tool.input : tool).join("\n") : "";
  return found.filter(({ value }) => !own.includes(value));
}

function filesNamed(tool: Tool, cwd: string): string[] {
  if (tool.kind !== "shell") return "paths" in tool ? tool.paths : tool.kind === "inert" ? tool.reads ?? [] : [];
  const words = tool.command.length < 4096 ? tool.command.split(/[\s"'<>|;&=()]+/) : [];
  return words.filter(isSecretFile).map((word) => resolve(cwd, word));
}
