// Permissions, accounts and settings of the machine.
import { join, posix } from "node:path";
import type { Call } from "../../../shell/model.ts";
import { readOptions } from "../../../shell/options.ts";
import { isWithin } from "../../../base/within.ts";
import { ASK_THE_USER } from "../own_files.ts";
import type { Context, Rule } from "../rule.ts";
import { tableRule } from "../table_rule.ts";
import { targetsOf } from "../targets.ts";

const SYSTEM_FOLDER = /^\/(?:\*|(?:etc|usr|bin|sbin|lib|lib64|boot|root|var\/lib)(?:\/.*)?|var|home|opt|srv)?\/?$/;

export const systemRules: readonly Rule[] = [
  tableRule({
    id: "permissions.recursive",
    stops: { "chmod chown chgrp": "-R|--recursive" },
    when: flattensPermissions,
    loss: "the mode or owner of every file there, which nothing records",
    instead: "change only the files that need it, or use a relative mode such as u+w",
    examples: {
      stop: ["chmod -R 777 .", "chmod -R 644 .git", "ssh host 'chown -R app /etc'"],
      pass: ["chmod -R u+w .", "chmod -R 755 scripts", "ssh host 'chown -R app /srv/app'"],
    },
  }),
  tableRule({
    id: "system.crontab",
    stops: { crontab: "!-l|-e|-T|-V" },
    when: (call, { earlier }) =>
      readOptions(call.args).has("-r") ||
      !earlier.some(({ program, args }) => program === "crontab" && readOptions(args).has("-l")),
    loss: "every scheduled job of that user",
    instead: "start from the output of `crontab -l`, and change only your line",
    examples: {
      stop: ["crontab -r", "echo '0 * * * * job' | crontab -"],
      pass: ["crontab -l", "(crontab -l; echo '0 * * * * job') | crontab -"],
    },
  }),
  tableRule({
    id: "system.remove",
    stops: {
      userdel: "-r|--remove",
      deluser: "--remove-home|--remove-all-files",
      dscl: "-delete",
      sysadminctl: "-deleteuser",
      "reg schtasks": "delete|/delete",
      bcdedit: "/delete",
      net: "user ** /delete",
      security: "delete-keychain",
      "gpg gpg2": "--delete-secret*",
      "remove-localuser remove-aduser unregister-scheduledtask clear-recyclebin clear-eventlog": "",
    },
    when: ({ place }) => place !== "container",
    loss: "an account, key or setting of this machine",
    instead: ASK_THE_USER,
    examples: {
      stop: ["sudo userdel -r dev", "reg delete 'HKCU\\Software\\Shop' /f"],
      pass: ["reg query HKCU", "gpg --list-secret-keys"],
    },
  }),
];

function flattensPermissions({ program, args, cwd, place }: Call, { guardEnv }: Context): boolean {
  const [mode, ...paths] = readOptions(args).operands;
  if (place !== "local") {
    return place === "remote" && paths.some(({ text }) => SYSTEM_FOLDER.test(posix.normalize(text)));
  }
  return paths.some((word) => {
    const targets = targetsOf(word, cwd, guardEnv, true);
    if (!targets) return /^[\ue001]\//.test(word.text);
    return program === "chmod" && /^(?:\d+|(?:a|ugo)[=+]rwx)$/.test(mode!.text) &&
      targets.some(({ path, names = ["*"] }) =>
        (path === guardEnv.root && names[0] === "*") || isWithin(path, join(guardEnv.root, ".git"))
      );
  });
}
