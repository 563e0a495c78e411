#!/usr/bin/env bash
# Usage: engines.sh PACKAGES STATE STORAGE_DRIVER
# Pid 1 of new mount, cgroup and network namespaces, in which Podman and Docker run as if installed.
# They see no cgroup but the one that this started in, and can change nothing of the host's.
set -euo pipefail
packages=$1 state=$2 storage=$3

mapfile -t hierarchies < <(awk '$3 ~ /^cgroup2?$/ { print $2, $3, $4 }' /proc/self/mounts)
umount --recursive --lazy /sys/fs/cgroup
mount -t tmpfs cgroups /sys/fs/cgroup
for hierarchy in "${hierarchies[@]}"; do
  read -r folder type options <<<"$hierarchy"
  mkdir -p "$folder"
  # Options of version 2 would apply to the whole machine.
  [[ $type == cgroup ]] || options=rw
  mount -t "$type" -o "$options" "$type" "$folder"
done

mount -t tmpfs run /run
mount -t tmpfs shm /dev/shm
for folder in /etc /opt /usr /var/lib; do
  mkdir -p "/run/layers$folder"/{upper,work} "$packages$folder"
  layers=upperdir=/run/layers$folder/upper,workdir=/run/layers$folder/work
  mount -t overlay -o "lowerdir=$packages$folder:$folder,$layers" overlay "$folder"
done
mount --bind -o ro /proc/sys /proc/sys
# The kernel lets a user mount /proc only where a whole one is mounted.
mkdir -m 0700 /run/closed /run/closed/proc
mount -t proc proc /run/closed/proc
echo nobody:200000:65536 | tee /etc/subuid >/etc/subgid

echo '{}' >"$state/daemon.json"
exec tini -- dockerd --config-file "$state/daemon.json" --data-root "$state/docker" \
  --host "unix://$state/docker.sock" --storage-driver "$storage" --bridge=none \
  --iptables=false --ip6tables=false --ip-forward=false --ip-masq=false
