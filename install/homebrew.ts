import { repositoryUrl } from "../lib/base/repository.ts";
import { version } from "../lib/base/version.ts";

export interface Download {
  target: string;
  archive: string;
  sha256: string;
}

const SYSTEMS: Record<string, string> = { darwin: "on_macos", linux: "on_linux" };
const PROCESSORS: Record<string, string> = { arm64: "on_arm", x64: "on_intel" };

export function homebrewFormula(downloads: readonly Download[]): string {
  const sources = Object.entries(SYSTEMS).flatMap(([system, onSystem]) =>
    block(
      onSystem,
      Object.entries(PROCESSORS).flatMap(([processor, onProcessor]) =>
        block(onProcessor, downloads.filter(({ target }) => target === `${system}-${processor}`).flatMap(source))
      ).flatMap((line, at) => at === 0 && system === "darwin" ? ["depends_on macos: :ventura", line] : line),
    )
  );
  return `class Handback < Formula
  desc "Hooks that check a coding agent's report, tests and destructive commands"
  homepage "${repositoryUrl}"
  version "${version}"
  license "MIT"

${indented(sources).join("\n")}

  def install
    bin.install "handback"
    bash_completion.install "completions/handback.bash" => "handback"
    zsh_completion.install "completions/_handback"
    fish_completion.install "completions/handback.fish"
    pwsh_completion.install "completions/handback.ps1"
  end

  def caveats
    "Run \`handback install\` once to add the hooks. They keep working after an upgrade."
  end

  test do
    assert_equal "handback #{version}", shell_output("#{bin}/handback --version").strip
    system bin/"handback", "install", "--host", "claude"
    assert_match "hook claude", (testpath/".claude/settings.json").read
    refute_match "/Cellar/", (testpath/".claude/settings.json").read
  end
end
`;
}

function source({ archive, sha256 }: Download): string[] {
  return [`url "${repositoryUrl}/releases/download/v${version}/${archive}"`, `sha256 "${sha256}"`];
}

function block(name: string, lines: string[]): string[] {
  return lines.length > 0 ? [`${name} do`, ...indented(lines), "end"] : [];
}

function indented(lines: string[]): string[] {
  return lines.map((line) => `  ${line}`);
}
