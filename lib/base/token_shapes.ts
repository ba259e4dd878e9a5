// Tokens whose exact shape shows that they are real.
import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import { isOrdinary, type Secret } from "./secret_values.ts";

/** These rules match a whole line or address, or need a file. Their values are found by their names. */
const UNUSED = /aws|gcp|basicauth|connection-string|filter-comments/;
const NOT_IN_LIBRARY: Record<string, RegExp> = {
  "Google key": /\bAIza[\w-]{35}(?![\w-])/g,
  "API key": /\b(?:sk-(?:ant|proj|or)-|xai-|pypi-AgE|whsec_|AGE-SECRET-KEY-)[\w-]{32,}/g,
};

export function shapedSecrets(content: string): Secret[] {
  const found: Secret[] = [];
  for (const rule of rules.filter(({ meta }) => !UNUSED.test(meta.id))) {
    const kind = rule.meta.id.replace(/.*rule-/, "");
    const report = ({ range }: { range: [number, number] }): void => {
      const value = content.slice(...range);
      // A key is hidden line by line, which holds when a tool numbers its lines or escapes their ends.
      if (kind === "privatekey") found.push(...linesOfKey(value));
      else if (!value.startsWith("_authToken")) found.push({ name: `${kind} token`, value });
    };
    const context = { report, createTranslator: () => () => "" };
    rule.create(context as never, {}).file?.({ content, filePath: "", ext: "" } as never);
  }
  for (const [name, pattern] of Object.entries(NOT_IN_LIBRARY)) {
    found.push(...Array.from(content.matchAll(pattern), ([value]) => ({ name, value })));
  }
  // The library passes over a key that is cut short or has numbered lines.
  for (
    const [key] of content.matchAll(
      /-----BEGIN [A-Z ]{0,24}PRIVATE KEY-----(?:[^\n]{0,80}\n[^\n]{0,200}?[A-Za-z\d+/]{60}.{0,20}){1,120}/g,
    )
  ) {
    found.push(...linesOfKey(key));
  }
  return found.filter(({ value }) => !isOrdinary(value) || value.startsWith("/"));
}

function linesOfKey(key: string): Secret[] {
  return (key.replaceAll("\\n", "\n").match(/[A-Za-z\d+/]{40,}/g) ?? []).map((value) => ({
    name: "private key",
    value,
  }));
}
