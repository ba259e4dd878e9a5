import { type Call, isKnown } from "../../../shell/model.ts";
import { absolutePath } from "../../../shell/paths.ts";
import { ASK_THE_USER } from "../own_files.ts";
import type { Context, Rule } from "../rule.ts";
import { tableRule } from "../table_rule.ts";

export const diskRules: readonly Rule[] = [
  tableRule({
    id: "disk.format",
    stops: {
      "mkfs* mke2fs mkswap mkdosfs mkntfs newfs* blkdiscard pvcreate": "!-V",
      wipefs: "-a|--all|-o|--offset !-n|--no-act",
      "fdisk gdisk cfdisk": "!-l|--list|-x",
      sfdisk: "!-l|--list|-d|--dump|-J|--json|-s|-V|-F|-n|--no-act",
      sgdisk: "-Z|-z|--zap*|-o|--clear|-d|--delete|-n|--new|-R|--replicate|-l|--load-backup !-P",
      parted: "** mklabel|mktable|mkpart|rm|resizepart",
      cryptsetup: "luksformat|erase|lukserase|lukskillslot",
      mdadm: "--create|-C|--zero-superblock",
      nvme: "format|sanitize",
      hdparm: "--security-erase*",
      badblocks: "-w",
    },
    when: namesADisk,
    loss: "everything on that disk or partition",
    instead: `try it on an image file, or ${ASK_THE_USER}`,
    examples: {
      stop: ["mkfs.xfs /dev/sdb1", "parted -s /dev/sdb mklabel gpt"],
      pass: ["mkfs.ext4 build/disk.img", "fdisk -l /dev/sda"],
    },
  }),
  tableRule({
    id: "disk.volume",
    stops: {
      "lvremove vgremove pvremove lvreduce": "!-t|--test",
      zfs: "destroy|rollback !-n",
      zpool: "destroy|labelclear",
      btrfs: "subvolume|subvol|sub delete|del",
      diskutil: "erase*|zerodisk|randomdisk|secureerase|partitiondisk|reformat, apfs delete*|erase*",
      tmutil: "delete",
      format: "?:*",
      vssadmin: "delete",
      "format-volume clear-disk initialize-disk remove-partition remove-virtualdisk remove-storagepool": "",
    },
    loss: "everything on that volume",
    instead: ASK_THE_USER,
    examples: {
      stop: ["zfs destroy -r tank/data", "diskutil eraseDisk APFS A disk2"],
      pass: ["zfs destroy -nv tank/data", "diskutil list"],
    },
  }),
  tableRule({
    id: "disk.diskpart",
    stops: { diskpart: "" },
    when: ({ stdin }) => stdin?.text === undefined || /^\s*(?:clean|format|delete)\b/im.test(stdin.text),
    loss: "everything on the disk that it selects",
    instead: ASK_THE_USER,
    examples: { stop: ["echo clean | diskpart"], pass: ["echo 'list disk' | diskpart"] },
  }),
];

/** An image file in the project or a temp folder is no disk. */
function namesADisk({ args, cwd, place }: Call, { guardEnv }: Context): boolean {
  return args.some(({ text }) => {
    if (text.startsWith("/dev/") || !isKnown(text[0] ?? "")) return true;
    const path = place === "local" && text.includes("/") && absolutePath(text, cwd);
    return !!path && guardEnv.zone(guardEnv.real(path)) === "outside";
  });
}
