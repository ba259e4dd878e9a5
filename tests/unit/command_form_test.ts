// Every command here is data for the guard. None is ever run.
import assert from "node:assert/strict";
import { isAmong } from "../../lib/base/names.ts";
import { builtInRules } from "../../lib/features/guard/rules/all.ts";
import { customRule } from "../../lib/features/guard/rules/custom.ts";
import { SUBCOMMANDS } from "../../lib/features/guard/rules/sql.ts";
import { MIRRORS } from "../../lib/features/guard/rules/syncs.ts";
import { parseTableForm, parseUserCommand } from "../../lib/model/command_form.ts";

function stops(command, line) {
  const [program, ...words] = line.split(" ");
  const rule = customRule({ id: "a", command });
  return isAmong(program, rule.programs) && rule.check({ args: words.map((text) => ({ text })) }) !== undefined;
}

function assertRules(rules) {
  for (const [command, stopped, passed] of rules) {
    assert.deepEqual([...stopped, ...passed].filter((line) => stops(command, line)), stopped, command);
  }
}

Deno.test("every built-in form parses", () => {
  const tables = [...builtInRules.flatMap(({ forms = [] }) => forms), SUBCOMMANDS, MIRRORS];
  const forms = tables.flatMap(Object.values).flatMap((list) => list.split(","));
  assert.ok(forms.map(parseTableForm).length > 100);
});

Deno.test("a table's form that could never match is refused", () => {
  for (const form of ["rm **", "** -f", "Remove", "--Force", "rm|", "-f|force"]) {
    assert.throws(() => parseTableForm(form), Error, form);
  }
});

Deno.test("the user's rules mean what they meant in 0.1.0", () => {
  assertRules([
    ["acme env wipe", ["acme a env b wipe c", "acme env wipe --help"], ["acme wipe env", "other env wipe"]],
    ["./bin/Acme.exe PROD*", ["acme PROD-1"], ["acme prod-1"]],
    ["acme* -f -X", ["acme2 -abcdefX"], ["acme -fx", "acme -X -- -f"]],
    ["acme --Yes", ["acme --Yes", "acme --Yes=false"], ["acme --yes"]],
    ["acme a,b v[0-9]", ["acme a,b v1"], ["acme a v1", "acme b v1"]],
    ["acme ** x", ["acme a x"], ["acme x"]],
    ["acme *", ["acme -", "acme -- -x"], ["acme -x"]],
    ["acme a|b *||*", ["acme a|b x||y"], ["acme a|b x"]],
    ["acme *curl*|*sh s|a|b|", ["acme curl|sh s|a|b|"], ["acme curl s|a|b|", "acme curl|sh a"]],
    ["* wipe", ["anything wipe"], ["wipe"]],
  ]);
});

Deno.test("the user's rules have the tables' alternatives, flag patterns and exceptions", () => {
  assertRules([
    ["acme|ac wipe|purge -f|--force", ["ac purge -f", "acme wipe --force"], ["ac purge", "ac list -f"]],
    ["acme wipe !--dry-run", ["acme wipe"], ["acme wipe --dry-run"]],
    ["acme --env=prod*", ["acme --env=prod-eu", "acme --env prod"], ["acme --env=dev", "acme -- --env=prod"]],
    ["acme --del*", ["acme --delete=1"], ["acme --dry"]],
  ]);
});

Deno.test("a user's rule that could never match says why", () => {
  const causes = {
    " ": /not a program/,
    "--force acme": /not a program/,
    "ENV=prod acme": /not a program/,
    "ac*me wipe": /only end in \*/,
    "curl * | sh": /about one program/,
    'psql -c "DROP TABLE"': /quote/,
    "acme wipe|": /empty alternative/,
    "acme -- x": /not a flag/,
    "acme -f|force": /mixes flags and operands/,
  };
  for (const [command, cause] of Object.entries(causes)) assert.throws(() => parseUserCommand(command), cause);
});
