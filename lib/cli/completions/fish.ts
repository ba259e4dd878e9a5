import type { Input, Outline } from "./outline.ts";

export function fishScript(commands: readonly Outline[]): string {
  return `function __handback_in
    set -l typed (commandline -opc)
    test "$typed[2]" = "$argv[1]"
end

function __handback_after
    set -l typed (commandline -opc)
    test "$typed[2..-1]" = "$argv"
end

${
    [
      "-f",
      "-n __handback_after -l help -d 'List the commands'",
      "-n __handback_after -l version -d 'Print the version'",
      ...commands.flatMap(rules),
    ].map((rule) => `complete -c handback ${rule}`).join("\n")
  }`;
}

function rules({ name, summary, flags, words, takesFile }: Outline): string[] {
  const inside = `-n '__handback_in ${name}'`;
  const first = `__handback_after ${name}`;
  return [
    `-n __handback_after -a ${name} -d ${quoted(summary)}`,
    ...flags.map((flag) =>
      `${inside} -l ${flag.name} -d ${quoted(flag.help)}${flag.value ? ` ${offer(flag.value)}` : ""}`
    ),
    ...words.length > 0 ? [`-n '${first}' -a '${words.join(" ")}'`] : [],
    ...takesFile
      ? [`${inside}${words.length > 0 ? ` -n 'not ${first}'` : ""} -a '(__fish_complete_path (commandline -ct))'`]
      : [],
  ];
}

function offer(input: Input): string {
  if (typeof input !== "string") return `-x -a '${input.join(" ")}'`;
  return { file: "-r -F", folder: "-x -a '(__fish_complete_directories)'", text: "-x" }[input];
}

function quoted(text: string): string {
  return `'${text.replace(/['\\]/g, "\\$&")}'`;
}
