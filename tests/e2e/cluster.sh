#!/usr/bin/env bash
# Usage: cluster.sh PACKAGES STATE
# Starts Slurm's controller in new mount, network and host-name namespaces, where Slurm runs as if
# installed. It has only loopback, sees no cgroup, and can change nothing of the host's.
set -euo pipefail
packages=$1 state=$2

umount --recursive --lazy /sys/fs/cgroup
mount -t tmpfs cgroups /sys/fs/cgroup
mount -t tmpfs run /run
mkdir /run/{upper,work}
mount -t overlay -o "lowerdir=$packages/usr:/usr,upperdir=/run/upper,workdir=/run/work" overlay /usr
for program in slurmctld slurmd slurmstepd; do ln -sf "$program-wlm" "/usr/sbin/$program"; done

# Slurm looks up its own name, and wants an address that is not 127.0.0.1.
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo

mkdir "$state"/{saved,n1,n2,munge}
cat >"$state/slurm.conf" <<END
ClusterName=tests
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$state/munge/socket,cred_expire=5
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation=$state/saved
SlurmdSpoolDir=$state/%n
SlurmctldPidFile=$state/controller.pid
SlurmdPidFile=$state/%n.pid
SlurmctldLogFile=$state/controller.log
SlurmdLogFile=$state/%n.log
SlurmctldDebug=debug2
SlurmdDebug=debug2
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
MessageTimeout=30
ReturnToService=2
NodeName=n1 NodeAddr=127.0.0.1 NodeHostname=localhost CPUs=2 RealMemory=4000 Port=17001
NodeName=n2 NodeAddr=127.0.0.1 NodeHostname=localhost CPUs=2 RealMemory=4000 Port=17002
PartitionName=all Nodes=n1,n2 Default=YES State=UP
END

# It is never used, but slurmd would not start if it had to guess.
echo CgroupPlugin=cgroup/v1 >"$state/cgroup.conf"

cd "$state/munge"
mungekey --create --keyfile key
exec unshare --pid --fork --kill-child bash -ec "
  munged --force --key-file key --socket $PWD/socket --pid-file pid --seed-file seed --log-file log
  touch $state/ready
  slurmctld -D -c"
