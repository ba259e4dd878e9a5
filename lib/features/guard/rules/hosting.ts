// Deletions on a code host or a package registry.
import { texts } from "../../../shell/model.ts";
import { ASK_THE_USER } from "../own_files.ts";
import type { Rule } from "../rule.ts";
import { tableRule } from "../table_rule.ts";

/** What is as easy to add again as it was to remove. */
const LIGHT_RESOURCE = /\/(?:labels\/|reactions\/|assignees|requested_reviewers|caches|subscription|starred\/|lock$)/;

export const hostingRules: readonly Rule[] = [
  tableRule({
    id: "hosting.delete",
    stops: {
      "gh glab":
        "repo|project|release|secret|variable|issue|run|gist|snippet|codespace|ssh-key|gpg-key delete|remove, release delete-asset, repo sync --force",
      hub: "delete, release delete",
    },
    loss: "something on the code host that no clone holds",
    instead: `close or archive it, or ${ASK_THE_USER}`,
    examples: {
      stop: ["gh release delete v1 -y", "gh -R a/b secret delete KEY"],
      pass: ["gh pr merge --delete-branch", "gh cache delete --all"],
    },
  }),
  tableRule({
    id: "hosting.api-delete",
    stops: { "gh glab": "api ** delete -X|--method, api -xdelete|--method=delete" },
    when: ({ args }) => !texts(args).some((text) => LIGHT_RESOURCE.test(text)),
    loss: "something on the code host that no clone holds",
    instead: ASK_THE_USER,
    examples: {
      stop: ["gh api -X DELETE repos/a/b"],
      pass: ["gh api repos/a/b", "gh api -X DELETE repos/a/b/issues/1/labels/bug"],
    },
  }),
  tableRule({
    id: "registry.unpublish",
    stops: {
      "npm pnpm yarn": "unpublish, owner rm|remove",
      cargo: "yank !--undo",
      gem: "yank",
      nuget: "delete",
      dotnet: "nuget delete",
      pod: "trunk delete",
      mix: "hex.publish --revert",
      "vsce ovsx": "unpublish",
      "crane skopeo oras regctl": "delete, manifest|tag|image delete",
      "hf huggingface-cli": "repo|repo-files delete",
    },
    loss: "a published version that others may depend on",
    instead: "publish a fixed version",
    examples: {
      stop: ["npm unpublish shop@1.0.0", "cargo yank --version 1.0.0"],
      pass: ["npm uninstall shop", "cargo yank --undo --version 1.0.0"],
    },
  }),
];
