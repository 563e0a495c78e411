# shellcheck shell=sh
# More functions, for an [install] table that names a `runtime`.

# A machine with no mmdebstrap cannot unpack one.
has_runtime() { [ -d /client/runtime ]; }

# launch NAME PATH: makes /client/PATH run the runtime's program NAME on any system. No variable is
# set, so the commands that it starts still use their own system's libraries.
launch() {
  loader=$(find /client/runtime -type f -name 'ld-linux*.so.*' | head -n 1)
  triplet=$(basename "$(dirname "$loader")")
  mkdir -p "$(dirname "/client/$2")"
  printf '#!/bin/sh\nexec %s --library-path %s %s "$@"\n' "$loader" \
    "/client/runtime/usr/lib/$triplet:/client/runtime/lib/$triplet" \
    "/client/runtime/usr/bin/$1" >"/client/$2"
  chmod +x "/client/$2"
}

# launch_node: makes /client/node/node.
launch_node() {
  launch node node/node
  # Debian's build reads parts of itself from a fixed folder. The new name has the same length.
  ln -s ../runtime/usr/share/nodejs /client/node/data
  LC_ALL=C sed -i 's|/usr/share/nodejs/|/client/node/data/|g' /client/runtime/usr/lib/*/libnode.so.*
}
