#!/bin/sh
# Runs the Wine of the Debian tree in $WINE_ROOT, for systems whose own Wine is older than 10. Needs root.
# The mounts are private to this command, and go with it.
set -eu

if [ "$1" != --inside ]; then
  exec unshare --mount "$0" --inside "$@"
fi
shift
for dir in /proc /dev /tmp "$PWD"; do
  mkdir -p "$WINE_ROOT$dir"
  mount --rbind "$dir" "$WINE_ROOT$dir"
done
exec chroot "$WINE_ROOT" env --chdir="$PWD" "$@"
