#!/bin/sh
# Installs or upgrades handback:
#   curl -fsSL @REPOSITORY_URL@/releases/latest/download/install.sh | sh
#
# HANDBACK_VERSION      a version such as 1.2.3; default: the latest
# HANDBACK_INSTALL_DIR  default: ~/.local/bin
# HANDBACK_BASE_URL     a mirror: the address of a folder with the archives and SHA256SUMS
#
# The braces make the shell read to the end before it runs anything, so a script that was cut short does nothing.
{
  set -eu

  fail() {
    printf 'handback was not installed: %s\n' "$1" >&2
    exit 1
  }

  has() {
    command -v "$1" >/dev/null 2>&1
  }

  platform() {
    case $(uname -m) in
      x86_64 | amd64) processor=x64 ;;
      aarch64 | arm64) processor=arm64 ;;
      *) fail "there is no build for $(uname -m) processors, only for x64 and arm64." ;;
    esac
    case $(uname -s) in
      Linux)
        # A glibc system can have musl's loader too, so ask which one the system's own ldd belongs to.
        case $(ldd --version 2>&1 || true) in
          *musl*) echo "linux-$processor-musl" ;;
          *) echo "linux-$processor" ;;
        esac
        ;;
      Darwin)
        case $(sw_vers -productVersion 2>/dev/null) in
          10.* | 11.* | 12.*) fail "handback needs macOS 13 or later. Upgrade macOS, then run this again." ;;
        esac
        # Under Rosetta, uname says x86_64.
        if [ "$(PATH=$PATH:/usr/sbin sysctl -n hw.optional.arm64 2>/dev/null)" = 1 ]; then processor=arm64; fi
        echo "darwin-$processor"
        ;;
      MINGW* | MSYS* | CYGWIN*) fail "on Windows, run this in PowerShell: irm $base/install.ps1 | iex" ;;
      *) fail "there is no build for $(uname -s), only for Linux, macOS and Windows." ;;
    esac
  }

  download() {
    if has curl; then
      curl -fsSL --retry 2 -o "$work/$1" "$base/$1"
    elif has wget; then
      wget -q -O "$work/$1" "$base/$1"
    else
      fail "it needs curl or wget. Install one of them."
    fi || fail "could not download $base/$1. Check the connection, and that this version exists."
  }

  sha256() {
    if has sha256sum; then
      sha256sum
    elif has shasum; then
      shasum -a 256
    elif has openssl; then
      openssl dgst -sha256 -r
    else
      fail "it needs sha256sum, shasum or openssl to check the download. Install one of them."
    fi
  }

  verify() {
    found=$(sha256 <"$work/$1")
    while read -r sum name; do
      if [ "$name" = "$1" ] && [ "$sum" = "${found%% *}" ]; then return; fi
    done <"$work/SHA256SUMS"
    fail "$1 does not match SHA256SUMS, so it is damaged or was altered. Try again."
  }

  quoted() {
    printf "'%s'" "$(printf %s "$1" | sed "s/'/'\\\\''/g")"
  }

  explain_path() {
    first=$(command -v handback || true)
    if [ "$first" = "$dir/handback" ]; then return; fi
    if [ -n "$first" ]; then
      printf '\nAnother handback comes first on your PATH: %s. ' "$first"
    else
      printf '\n%s is not on your PATH. ' "$dir"
    fi
    line="export PATH=$(quoted "$dir"):\"\$PATH\""
    case ${SHELL:-} in
      */fish) file=.config/fish/config.fish line="fish_add_path $(quoted "$dir")" ;;
      */zsh) file=.zshrc ;;
      */bash) if [ "$(uname -s)" = Darwin ]; then file=.bash_profile; else file=.bashrc; fi ;;
      *) file=.profile ;;
    esac
    printf 'Run this line, and add it to ~/%s:\n  %s\n' "$file" "$line"
  }

  version=${HANDBACK_VERSION:-latest}
  version=${version#v}
  if [ "$version" = latest ]; then release=latest/download; else release=download/v$version; fi
  base=${HANDBACK_BASE_URL:-@REPOSITORY_URL@/releases/$release}
  base=${base%/}
  dir=${HANDBACK_INSTALL_DIR:-${HOME:?is not set. Set it, or HANDBACK_INSTALL_DIR.}/.local/bin}
  case $dir in /*) ;; *) dir=$PWD/$dir ;; esac
  dir=${dir%/}
  archive=handback-$(platform).tar.gz
  if [ -d "$dir/handback" ]; then fail "$dir/handback is a folder. Move it, or set HANDBACK_INSTALL_DIR."; fi

  work=$(mktemp -d) || fail "could not make a temporary folder. Set TMPDIR to one that you can write to."
  staged=$dir/.handback-new-$$
  trap 'rm -rf "$work"; rm -f "$staged" 2>/dev/null' EXIT
  trap 'exit 1' HUP INT TERM

  printf 'Downloading %s\n' "$base/$archive"
  download SHA256SUMS
  download "$archive"
  verify "$archive"
  tar -xzf "$work/$archive" -C "$work" handback || fail "could not unpack $archive. It needs tar, gzip and free space."

  # It is tried beside its final place: the temporary folder may forbid programs, and a rename there is atomic.
  { mkdir -p "$dir" && cp "$work/handback" "$staged" && chmod 755 "$staged"; } ||
    fail "could not write to $dir. Set HANDBACK_INSTALL_DIR to a folder of your own."
  case $archive in *musl*) hint=" It needs libstdc++: apk add libstdc++" ;; *) hint= ;; esac
  installed=$("$staged" --version </dev/null) || fail "the new binary does not run on this system.$hint"
  if [ "$version" != latest ] && [ "$installed" != "handback $version" ]; then
    fail "$base has $installed, not $version."
  fi
  if [ -e "$dir/handback" ]; then
    next="Your hooks use it from now on. To check them: handback doctor"
  else
    next="Next: handback install && handback doctor"
  fi
  mv -f "$staged" "$dir/handback" || fail "could not replace $dir/handback."

  printf 'Installed %s as %s\n' "$installed" "$dir/handback"
  explain_path
  printf '\n%s\n' "$next"
}
