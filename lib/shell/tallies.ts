const COUNTED = /\b(\w{1,40})=(?:\$\(\( ?\$?\1 ?\+|1\b)|(?:\(\( ?|\blet "?)(\w{1,40})(?:\+\+| ?\+= ?1)/g;
const CLOSING_CHARACTERS = 1500;

/** Whether a script counts its failures in a variable, and at its end fails if there were any. */
export function talliesFailures(text: string): boolean {
  const end = text.slice(-CLOSING_CHARACTERS);
  const names = new Set(text.matchAll(COUNTED).map(([, assigned, raised]) => assigned ?? raised!));
  return names.values().filter((name) => /fail|bad|err|status|^rc$|code|broken/i.test(name)).some((name) => {
    const value = String.raw`"?\$?\{?\b${name}\b\}?"?`;
    return new RegExp(
      String.raw`\bexit ${value}|${value} (?:-gt|-ne|!=|>) "?0[^]{0,300}\bexit [1-9]|` +
        String.raw`${value} (?:-eq|==?) "?0(?:"? ?(?:\]\]?|\)\))\s*$|[^]{0,400}\bexit [1-9])`,
    ).test(end);
  });
}
