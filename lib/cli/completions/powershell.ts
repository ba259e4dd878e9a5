import type { Outline } from "./outline.ts";

/** Where it offers nothing, PowerShell completes paths by itself. */
export function powershellScript(commands: readonly Outline[]): string {
  const first = [...commands.map(({ name, summary }) => offer(name, summary)), offer("--help"), offer("--version")];
  return `Register-ArgumentCompleter -Native -CommandName handback, handback.exe -ScriptBlock {
  param($word, $line, $cursor)
  function Offer($text, $help) {
    if ($text.StartsWith($word)) { [Management.Automation.CompletionResult]::new($text, $text, 'ParameterValue', $help) }
  }
  $typed = @($line.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { "$_" })
  if ($typed.Count -eq 1) {
${first.map((line) => `    ${line}`).join("\n")}
    return
  }
  switch -Wildcard ($typed[1], $typed[-1], $word -join ':') {
${commands.flatMap(cases).map((line) => `    ${line}`).join("\n")}
  }
}`;
}

function cases({ name, flags, words }: Outline): string[] {
  const when = (pattern: string, offers: string[]): string =>
    `'${name}:${pattern}' { ${[...offers, "break"].join("; ")} }`;
  return [
    ...flags.flatMap(({ name, value }) =>
      value ? [when(`--${name}:*`, typeof value === "string" ? [] : value.map((word) => offer(word)))] : []
    ),
    when("*:-*", flags.map(({ name, help }) => offer(`--${name}`, help))),
    ...words.length > 0 ? [when(`${name}:*`, words.map((word) => offer(word)))] : [],
  ];
}

function offer(text: string, help: string = text): string {
  return `Offer '${text}' '${help.replace(/['‘-‛]/g, "$&$&")}'`;
}
