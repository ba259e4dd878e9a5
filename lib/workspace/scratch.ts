const ANYWHERE = /(?:^|[/._-])(?:scratch|te?mp|repro(?:duce)?)[/._\d-]/i;
const AT_TOP = /^[._]?(?:debug|probe|try|verify|quick)(?:[._\d-][^/]*)$/i;

/** Whether a file is named as one that is made to be thrown away. `name` is relative to its tree. */
export function isScratchName(name: string): boolean {
  return ANYWHERE.test(name) || AT_TOP.test(name);
}
