// What a name says about whether a file could be had again. Git's knowledge comes first; this covers the rest.
import { generatedFolders } from "../../base/generated_folders.ts";
import { isPreciousFile } from "../../base/precious_files.ts";
import { isByProduct } from "../../workspace/by_products.ts";

const REBUILT_FOLDER = generatedFolders("cache", "toolOutput", "build", "maybeOutput");
const FETCHED_FOLDER = generatedFolders("vendored", "maybeVendored", "toolState");
/** Names that say so only when git ignores them too. */
const GENERATED =
  /(?:^|\/)(?:\.?(?:bin|logs?|gen|generated|__generated__|output|reports?|pkg|_site|[\w-]+[-_.]cache|(?:dist|build)-[\w-]+|storybook-static)|\.(?:husky\/_|yarn|pnpm-store|wrangler|vercel|netlify|astro|expo|docusaurus|direnv|bundle|build|vscode-test))\/|[._-](?:gen|generated|pb|min|d)\.\w+$|\.(?:map|so|a|lib|dylib|dll|exe|pdb|jar|war|wasm|node|whl|tgz|vsix|test|out|cache|aux)$/;
const BACKUP_NAME = /[._-](?:bak|backup|orig|old|saved?|prev(?:ious)?)(?:[._\d-][^/]*|[\ue000][^/]*)?$|~$/i;
const KEEPS_COPIES =
  /[\\/](?:\.Trash(?:es|-\d+)?|\.local[\\/]share[\\/]Trash|\$Recycle\.Bin|\.?(?:[\w-]+[-_])?backups?)(?:[\\/]|$)/i;
const LITTER =
  /(?:\.(?:py[co]|o|class|log|tmp|temp|pid|swp|bak|orig|rej|tsbuildinfo|prof)|~|(?:^|\/)(?:\.DS_Store|Thumbs\.db|nohup\.out|\.coverage|\.eslintcache|package-lock\.json|[^/]*\.lock|pnpm-lock\.yaml))$/;
const PRECIOUS_FOLDER =
  /(?:^|\/)\.?(?:data|datasets?|db|database|pgdata|\w+[-_]data|uploads?|media|backups?|secrets?|certs?|keys|volumes|checkpoints|notes)\/$/i;
/** At the top of a project, all that is under such a folder. Deeper down, the name may be a source folder's. */
const UNDER_PRECIOUS_FOLDER = /^(?:storage\/)?\.?(?:data|datasets?|pgdata|uploads?|media|backups?|secrets?|notes)\/./i;
const SOURCE_FOLDER =
  /(?:^|\/)(?:src|lib|pkg|internal)\/(?:build|cache|coverage|target)\/(?:\w+\/)*[\w.-]+\.(?:[jt]sx?|py|go|rs|rb|java|kt|php|c|cc|cpp|h)$/;
const PACKED = /(?:\.(?:tar|t?gz|t?bz2|t?xz|zst|zip|7z|rar|sql|gpg|age))+$/i;
const SAYS_BACKUP = /(?:^|[/._-])(?:backups?|bak|dumps?|snapshots?)(?:[._\d-][^/]*)?$/i;
const TEST_DATA = /(?:^|\/)(?:[^/]*[._-])?test(?:ing)?(?:[._-][^/]*)?\.(?:sqlite3?|db)$/i;

/** Build output, caches and litter. `path` is relative to its project and written with `/`. */
export function isDisposable(path: string): boolean {
  return REBUILT_FOLDER.test(`${path}/`) || LITTER.test(path) || isByProduct(path, false);
}

/** `src/cache/lru.ts` is code, whatever its folder is called. */
export function isCodeInDisguise(path: string): boolean {
  return SOURCE_FOLDER.test(path) && !REBUILT_FOLDER.test(`${path.replace(SOURCE_FOLDER, "")}/`) &&
    !isByProduct(path, false);
}

/** For a path that git ignores: secrets, local settings and data, which no build brings back. */
export function isIrreplaceable(path: string): boolean {
  if (isDisposable(path) || TEST_DATA.test(path)) return false;
  const unpacked = path.replace(PACKED, "");
  if (unpacked !== path && (SAYS_BACKUP.test(unpacked) || isPreciousFile(unpacked))) return true;
  return UNDER_PRECIOUS_FOLDER.test(path) || (path.endsWith("/") ? PRECIOUS_FOLDER.test(path) : isPreciousFile(path));
}

/** For a path that git ignores: a build or an install is known to bring it back. */
export function isRebuildable(path: string): boolean {
  return isDisposable(path) || TEST_DATA.test(path) || FETCHED_FOLDER.test(path) || GENERATED.test(path);
}

export function isBackupName(path: string): boolean {
  return BACKUP_NAME.test(path);
}

/** Whether it lies in the trash, or in a folder for backups. */
export function keepsCopies(path: string): boolean {
  return KEEPS_COPIES.test(path);
}
