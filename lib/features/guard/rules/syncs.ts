// A mirroring sync deletes whatever its source lacks.
import { basename } from "node:path";
import { type Call, shown, type Word } from "../../../shell/model.ts";
import { readOptions } from "../../../shell/options.ts";
import { oneLine } from "../../../base/printable.ts";
import { isRemotePath } from "../file_effects.ts";
import { deletionHarm, outsideHarm, remoteHarm } from "../file_harm.ts";
import type { Context, Harm, Rule } from "../rule.ts";
import { hasForm, isRehearsal } from "../table_rule.ts";
import { targetsOf } from "../targets.ts";

export const MIRRORS = {
  rsync: "--del|--delete* !-n|--list-only",
  rclone: "sync|purge|delete|deletefile !-n",
  aws: "s3 sync --delete",
  gsutil: "rsync -d !-n",
  gcloud: "storage rsync --delete-unmatched-destination-objects",
  "s3cmd s5cmd": "sync --delete*",
  azcopy: "sync --delete-destination",
  "mc mcli": "mirror --remove",
  robocopy: "** /mir|/purge",
};
const VALUED =
  "--rsh --exclude --include --exclude-from --include-from --filter --files-from --chmod --chown --rsync-path --port " +
  "--bwlimit --timeout --link-dest --log-file --profile --region --acl --cache-control --endpoint-url --storage-class --config " +
  "--transfers --checkers --min-age --max-age --backup-dir --delete-destination";
const INSTEAD = "sync without deleting, or show a dry run first";

export const syncRules: readonly Rule[] = [{
  id: "sync.mirror",
  programs: "rsync rclone aws gsutil gcloud s3cmd s5cmd azcopy mc mcli robocopy",
  check(call, context) {
    if (!hasForm(call, MIRRORS) || isRehearsal(call) || hasForm(call, { robocopy: "** /l" })) return undefined;
    const target = destinationOf(call);
    if (!target) return undefined;
    const isAlias = /^mc/.test(call.program) && !/^[./]/.test(target.text);
    if (!isAlias && !isRemotePath(target.text)) return localHarm(target, call, context);
    if (/^[^/]+:\/(?:var\/)?tmp\/./.test(target.text)) return undefined;
    return { loss: `files in ${oneLine(shown(target.text), 160)} that have no other copy`, instead: INSTEAD };
  },
  examples: {
    stop: ["rsync -a --delete dist/ host:/srv/site/", "rsync -a --delete dist/ src/", "aws s3 sync . s3://b --delete"],
    pass: ["rsync -a --delete src/ build/src/", "rsync -an --delete dist/ host:/srv/", "aws s3 sync dist s3://b"],
  },
}];

function destinationOf({ program, args }: Call): Word | undefined {
  if (program === "robocopy") return args[1] && { ...args[1], text: args[1].text.replaceAll("\\", "/") };
  const { operands } = readOptions(args, program === "rsync" ? `${VALUED} -e -f` : `${VALUED} -x`);
  const [source, target] = [operands.at(-2), operands.at(-1)];
  // Without a final slash, rsync mirrors into a folder of the source's name.
  const nests = program === "rsync" && source && target && !/(?:^|\/)\.?$/.test(source.text) &&
    !isRemotePath(target.text);
  return nests ? { ...target, text: `${target.text}/${basename(source.text)}`, glob: source.glob } : target;
}

function localHarm(word: Word, call: Call, context: Context): Harm | undefined {
  if (call.place !== "local") return remoteHarm({ kind: "delete", target: word }, call);
  const targets = targetsOf(word, call.cwd, context.guardEnv, true);
  if (!targets) {
    return {
      loss: `files in whatever ${oneLine(shown(word.text), 160)} turns out to be`,
      instead: "write the path out",
    };
  }
  return targets.map((target) => outsideHarm(target, true, context.guardEnv) ?? deletionHarm(target, true, context))
    .find(
      Boolean,
    );
}
