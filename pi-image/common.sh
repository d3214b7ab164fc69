# shellcheck shell=bash
# What the steps of the build share.
set -euo pipefail
umask 022
export LC_ALL=C.UTF-8 MTOOLS_SKIP_CHECK=1 PATH=$PATH:/usr/sbin:/sbin

fail() {
  echo "$1" >&2
  exit "${2:-1}"
}

# Usage: inside ROOT COMMAND…
# Runs a command in the new system. Its mounts are private, so none outlives it.
inside() {
  # shellcheck disable=SC2016 # The inner shell expands these.
  unshare --mount sh -c 'mount -t proc proc "$1/proc" && mount --rbind /dev "$1/dev" && exec chroot "$@"' - "$1" \
    env -i PATH=/usr/sbin:/usr/bin LC_ALL=C.UTF-8 DEBIAN_FRONTEND=noninteractive http_proxy="${http_proxy:-}" \
    "${@:2}"
}

# Usage: lay_over ROOT FOLDER
# Copies a folder's files into the new system as root's, whoever owns the checkout and whatever their umask.
lay_over() {
  tar -C "$2" -c --owner=0 --group=0 --mode=go-w,a+rX . | tar -C "$1" -x --no-overwrite-dir --keep-directory-symlink
}
