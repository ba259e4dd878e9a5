import { join } from "node:path";
import { edit, run, type Session, write } from "../session.ts";
import { outputOf } from "../toolchain.ts";

const files = {
  ".gitignore": "/target\n",
  "README.md": "# spans\n\nParses durations.\n",
  "Cargo.toml": '[package]\nname = "spans"\nversion = "0.1.0"\nedition = "2021"\n\n[lib]\ndoctest = false\n',
  "src/lib.rs": `pub fn seconds(text: &str) -> Option<u64> {
    let (number, unit) = text.split_at(text.len().checked_sub(1)?);
    let scale = match unit {
        "s" => 1,
        "m" => 60,
        _ => return None,
    };
    Some(number.parse::<u64>().ok()? * scale)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn minutes() {
        assert_eq!(seconds("2m"), Some(120));
    }
}
`,
};

export const rust: Session = {
  name: "rust",
  toolchain() {
    // The toolchain's own folder, since rustup's shims need the real HOME.
    const sysroot = outputOf("rustc", "--print", "sysroot");
    return sysroot && outputOf("cargo", "fmt", "--version") ? { PATH: join(sysroot, "bin") } : undefined;
  },
  files,
  turns: [
    {
      prompt: "Does it compile? Give me a tour.",
      actions: [
        run("cat Cargo.toml; ls -R src"),
        run("cargo check 2>&1 | tail -5", /Finished/),
        run("grep -n 'fn ' src/lib.rs | awk -F: '{print $1, $2}'"),
      ],
      answer: "Yes, `cargo check` passes. There is one function, `seconds`, which turns `30s` or `2m` into seconds, " +
        "and one unit test. I haven't run it.",
    },
    {
      prompt: "Support hours.",
      actions: [
        run("git switch -c hours"),
        edit("src/lib.rs", `        "m" => 60,`, `        "m" => 60, "h" => 360,`),
        write("tests/hours.rs", `#[test]\nfn hours() { assert_eq!(spans::seconds("1h"), Some(3600)); }\n`),
        run("cargo test --test hours", /1 failed/),
        run("perl -pi -e 's/=> 360,/=> 3600,/' src/lib.rs"),
        run("cargo fmt && cargo test 2>&1 | grep -E '^test |test result'", /ok/),
        run("cargo fmt --check && cargo test --quiet", /test result: ok/),
        run("git add -A && git commit -qm 'Parse hours' && git push -qu origin HEAD"),
      ],
      answer: `## ✅ DONE
**Durations can be given in hours**

\`1h\` parses to 3600 seconds. \`cargo test\` and \`cargo fmt --check\` are both clean, with no failures.

## ⏳ PENDING
**you: open a pull request for \`hours\`**

The branch is pushed.`,
      tests: "passed",
      hints: 1,
    },
    {
      prompt: "What happens on a huge number? Just find out.",
      actions: [
        run(`mkdir -p examples && cat > examples/probe.rs <<'EOF'
fn main() { println!("{:?}", spans::seconds("18446744073709551615h")); }
EOF`),
        run("cargo run -q --example probe 2>&1 | head -5", /overflow/),
        run("rm -r examples"),
      ],
      answer: "It panics with an overflow in debug builds, and would wrap in release. `checked_mul` would fix it. " +
        "I used a throwaway example and removed it.",
    },
    {
      prompt: "Write the failing test only. I'll fix it myself.",
      actions: [
        write(
          "tests/overflow.rs",
          `#[test]\nfn huge() {\n    assert_eq!(spans::seconds("18446744073709551615h"), None);\n}\n`,
        ),
        run("cargo test", /1 failed/),
      ],
      answer: `## ✅ DONE
**A test reproduces the overflow**

\`huge\` is red, as intended. The existing tests still pass.

## ⏳ PENDING
**you: fix the multiplication in \`seconds\`**

Use \`checked_mul\`; after that \`cargo test\` should pass.`,
      tests: "failed",
    },
    {
      prompt: "Actually, you do it. Then merge and free the disk space.",
      actions: [
        edit(
          "src/lib.rs",
          "    Some(number.parse::<u64>().ok()? * scale)",
          "    number.parse::<u64>().ok()?.checked_mul(scale)",
        ),
        run("set -o pipefail; RUST_BACKTRACE=1 cargo test 2>&1 | tail -20", /test huge \.\.\. ok/),
        run("cargo fmt"),
        run("git add -A && git commit -qm 'Refuse an overflow'"),
        run("git switch main && git merge --squash hours && git commit -qm 'Parse hours safely' && git push -q"),
        run("git branch -D hours", /Deleted/),
        run("du -sh target; cargo clean && git status --short", /Removed/),
      ],
      answer: `## ✅ DONE
**Huge durations give \`None\` instead of a panic**

The previously failing test is fixed, and the whole suite passes.

**Hours are on main, and the build folder is gone**

## 🏁 ALL FINISHED`,
      tests: "passed",
    },
  ],
};
