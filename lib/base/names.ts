/** Whether `name` is `pattern`. `mkfs*` stands for all names that start so. */
export function isNamed(name: string, pattern: string): boolean {
  return pattern.endsWith("*") ? name.startsWith(pattern.slice(0, -1)) : name === pattern;
}

/** Whether `name` is one of `patterns`, which stand between spaces. */
export function isAmong(name: string, patterns: string): boolean {
  // Every call is held against every rule's programs, and few of those lists need splitting.
  if (!patterns.includes("*")) return name !== "" && patterns.includes(name) && ` ${patterns} `.includes(` ${name} `);
  return patterns.split(" ").some((pattern) => pattern !== "" && isNamed(name, pattern));
}
