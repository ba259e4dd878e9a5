import { type JsonSchema, toJsonSchema } from "@valibot/to-json-schema";
import { defaultConfig } from "../lib/config/config.ts";
import { configFileSchema } from "../lib/config/schema.ts";

/** The JSON Schema that editors use: the hook's own schema, with the defaults, and strict about unknown keys. */
export function configJsonSchema(): JsonSchema {
  const schema = toJsonSchema(configFileSchema);
  addDefaults(schema, defaultConfig());
  return { title: "handback config", ...schema };
}

function addDefaults(schema: JsonSchema, defaults: unknown): void {
  if (!schema.properties) {
    schema.default = defaults as JsonSchema["default"];
    return;
  }
  schema.additionalProperties = false;
  for (const [key, value] of Object.entries(defaults as object)) {
    addDefaults(schema.properties[key] as JsonSchema, value);
  }
}
