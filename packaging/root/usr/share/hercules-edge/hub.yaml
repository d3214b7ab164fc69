# The hub's profile. Start the hub with "sudo systemctl enable --now hercules-edge-hub", and restart it after an edit.
extends: hub
