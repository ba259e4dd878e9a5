import type { Json } from "./host.ts";

/** The text in a message or tool result, which the model APIs give as a string or as nested blocks. */
export function contentText(content: Json): string {
  if (!content) return "";
  if (typeof content === "string") return content;
  if (Array.isArray(content)) return content.map(contentText).filter(Boolean).join("\n");
  return contentText(content.text ?? content.content ?? content.output);
}
