# shellcheck shell=bash
# What ./proctor, ./check and the linters need, and how to get it. The caller sets $root.
: "${root:?}"

wanted=()

# want PACKAGE PROOF: asks for a Debian package, unless the file or program PROOF is there.
want() {
  if [[ $2 == /* ]]; then
    compgen -G "$2" >/dev/null || wanted+=("$1")
  else
    command -v "$2" >/dev/null || wanted+=("$1")
  fi
}

want_for_program() {
  want g++ g++
  want cmake cmake
  want ninja-build ninja
  want ccache ccache
  want git git
  want bubblewrap bwrap
  want ca-certificates /etc/ssl/certs/ca-certificates.crt
  want libarchive-dev /usr/include/archive.h
  want libboost-dev /usr/include/boost/beast.hpp
  want libcli11-dev /usr/include/CLI/CLI.hpp
  want libfmt-dev /usr/include/fmt/format.h
  want libpugixml-dev /usr/include/pugixml.hpp
  want libre2-dev /usr/include/re2/re2.h
  want libssl-dev /usr/include/openssl/ssl.h
  want libtomlplusplus-dev /usr/include/toml++/toml.h
  want libyaml-cpp-dev /usr/include/yaml-cpp/parser.h
  want libzstd-dev /usr/include/zstd.h
  want nlohmann-json3-dev /usr/include/nlohmann/json.hpp
  # For pinned environments, built with no root.
  want debian-archive-keyring /usr/share/keyrings/debian-archive-keyring.gpg
  want mmdebstrap mmdebstrap
  want uidmap newuidmap
  # For the grammars, the page, the clients, and the shipped tasks under --env host.
  want make make
  want nodejs node
  want npm npm
  want python3-pip /usr/lib/python3/dist-packages/pip
  want python3-pytest /usr/lib/python3/dist-packages/pytest
  want ripgrep rg
}

want_for_packages() {
  want dpkg-dev dpkg-shlibdeps
}

want_for_unit_tests() {
  want libgtest-dev /usr/include/gtest/gtest.h
  want librapidcheck-dev /usr/include/rapidcheck.h
}

want_for_end_to_end_tests() {
  want cargo cargo
  want chromium chromium
  want fish fish
  want golang-go go
  want mandoc mandoc
  want openssl openssl
  want python3-feedparser /usr/lib/python3/dist-packages/feedparser
  want python3-jsonschema /usr/lib/python3/dist-packages/jsonschema
  want python3-pytest-xdist /usr/lib/python3/dist-packages/xdist
  want zsh zsh
  want_for_packages
}

want_for_linters() {
  want clang-22 clang++-22
  want clang-format-22 clang-format-22
  want clang-tidy-22 clang-tidy-22
  want python3-venv '/usr/lib/python3*/ensurepip'
  want shellcheck shellcheck
}

install_wanted() {
  ((${#wanted[@]} > 0)) || return 0
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  if ! command -v apt-get >/dev/null || ! command -v "${as_root[0]:-true}" >/dev/null; then
    echo "proctor needs these Debian packages, or their like: ${wanted[*]}"
    echo "  remedy: have them installed, then run this again"
    return 2
  fi
  echo "Installing with ${as_root[*]:+sudo }apt-get: ${wanted[*]}"
  "${as_root[@]}" apt-get update -qq
  # Debian 12's default Boost has an older HTTP parser.
  if apt-cache show libboost1.81-dev >/dev/null 2>&1; then
    wanted=("${wanted[@]/#libboost-dev/libboost1.81-dev}")
  fi
  # Its default Cargo is too old for the tests. The newer one conflicts with any Rust that is there.
  if apt-cache show cargo-web >/dev/null 2>&1 && ! command -v rustc >/dev/null; then
    wanted=("${wanted[@]/#cargo/cargo-web}")
  fi
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends --no-remove "${wanted[@]}"
  wanted=()
}

# once NAME FILE COMMAND...: runs the command unless it has succeeded since FILE last changed.
once() {
  local stamp=$root/build/$1.done file=$2
  shift 2
  cmp -s "$file" "$stamp" && return 0
  mkdir -p "$root/build"
  "$@"
  cp "$file" "$stamp"
}

# install_node_packages FOLDER: installs FOLDER's locked packages under build/, by the same name.
install_node_packages() {
  local target
  target=$root/build/$(basename "$1")
  echo "Installing the npm packages that $1/package.json lists, under build/"
  mkdir -p "$target"
  cp "$root/$1/package.json" "$root/$1/package-lock.json" "$target"
  (cd "$target" && npm ci --ignore-scripts --legacy-peer-deps --no-audit --no-fund --loglevel=error)
}

# unpack_packages NAME PACKAGE...: unpacks Debian packages, and those that they need and the machine
# lacks, in build/NAME. Installing a server would start it.
unpack_packages() {
  local target=$root/build/$1 file
  shift
  [[ -d $target ]] && return
  echo "Unpacking under build/: $*"
  rm -rf "$target.draft"
  mkdir -p "$target.draft"/{debs,etc,usr/{bin,lib,sbin}}
  ln -s usr/{bin,lib,sbin} "$target.draft"
  apt-cache show "$@" >/dev/null 2>&1 || apt-get update -qq
  apt-get install --simulate --no-install-recommends "$@" | awk '$1 == "Inst" { print $2 }' |
    (cd "$target.draft/debs" && xargs apt-get download -qq -o APT::Sandbox::User=root "$@")
  for file in "$target.draft"/debs/*.deb; do
    dpkg-deb --fsys-tarfile "$file" | tar -x --keep-directory-symlink -C "$target.draft"
  done
  rm -r "$target.draft/debs"
  mv "$target.draft" "$target"
}

unpack_engines() {
  unpack_packages engines busybox-static docker.io podman runc tini
}

install_python_peers() {
  echo "Installing the Python packages that tests/peers/requirements.txt lists, under build/"
  rm -rf "$root/build/python-peers"
  /usr/bin/python3 -m pip install --quiet --only-binary :all: --no-deps \
    --root-user-action ignore --target "$root/build/python-peers" \
    --requirement "$root/tests/peers/requirements.txt"
}

# build PRESET: prints nothing if all is up to date.
build() (
  cd "$root" || exit
  local folder=build target=all
  case $1 in
    default) target=proctor ;;
    dev) folder=build/dev target=unit_tests ;;
    fuzz) folder=build/fuzz target=fuzzers ;;
  esac
  mkdir -p "$folder"
  exec 9>"$folder/lock"
  flock 9
  if [[ $1 != default || ! -f $folder/build.ninja ]]; then
    cmake --preset "$1" --log-level=WARNING >/dev/null
  fi
  [[ $(ninja -C "$folder" -n "$target") == *"no work to do"* ]] && exit
  echo "Building proctor; the first build takes a few minutes"
  cmake --build --preset "$1" --parallel "$(nproc)"
)
