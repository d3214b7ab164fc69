#!/bin/sh
# Runs `hercules-edge setup` at boot, but only if a file that it reads has changed: Node takes seconds to
# start on a Pi, and the outputs wait for the agent. An argument names another root than /.
set -u
export LC_ALL=C

boot=${1-}/boot/firmware
profiles=${1-}/etc/hercules-edge
state=${1-}/var/lib/hercules-edge-setup

inputs() {
  find "$boot" "$profiles" -type f -size -1024k ! -iname 'hercules-status*' \
    \( -iname 'hercules*setup*' -o -iname '*.txt' -o -iname '*.y*ml' -o -iname '*.*js' \) \
    -exec cksum {} + | sort
}

firmware_settings() {
  cat "$boot/config.txt" "$boot/cmdline.txt" 2>/dev/null
}

# A boot that this script asked for never asks for another.
may_reboot=true
if [ -e "$state/rebooted" ]; then
  may_reboot=false
  rm -f "$state/rebooted"
fi

[ "$(inputs)" = "$(cat "$state/seen" 2>/dev/null)" ] && exit 0

before=$(firmware_settings)
hercules-edge setup "$boot"
status=$?

# A mistake in the file (2) stays one until it is edited. Any other failure is tried again at the next boot.
case $status in
  0 | 2) inputs >"$state/seen" ;;
  *) rm -f "$state/seen" ;;
esac

if $may_reboot && [ "$(firmware_settings)" != "$before" ] && touch "$state/rebooted"; then
  sync
  systemctl --no-block reboot
fi
exit "$status"
