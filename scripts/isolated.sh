#!/usr/bin/env bash
# isolated.sh COMMAND...: runs a command in a network namespace that has only loopback. Where this machine cannot
# make one, it says so and runs the command as it is.
set -euo pipefail

readonly namespace=(unshare --user --map-root-user --net)

if "${namespace[@]}" ip link set lo up 2>/dev/null; then
  exec "${namespace[@]}" bash -c 'ip link set lo up && exec "$@"' bash "$@"
fi
echo "Cannot make a network namespace with unshare and ip; going on without one." >&2
exec "$@"
