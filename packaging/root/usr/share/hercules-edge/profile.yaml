# The agent's profile: its devices, limits and rules. It is read again whenever it is saved.
# Extend a built-in one from /usr/lib/hercules-edge/device-profiles, or write your own:
# see /usr/lib/hercules-edge/docs/reference/profile.md. Check it with "sudo hercules-edge doctor".
extends: empty
