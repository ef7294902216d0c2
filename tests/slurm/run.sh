#!/usr/bin/env bash
# Starts a one-node Slurm from Debian's packages, runs check.py against it, and stops it.
# Needs root. The cluster lives in its own network, mount and process namespaces: it can reach
# only its own loopback, it leaves /etc/slurm alone, and it ends when this script does.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)

if [ $$ != 1 ]; then
    if ! command -v slurmctld >/dev/null || ! command -v ip >/dev/null; then
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
            slurmctld slurmd slurm-client munge iproute2 >/dev/null
    fi
    exec unshare --net --mount --uts --pid --fork --kill-child --mount-proc bash "$here/run.sh" "$@"
fi

hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # with 127.0.0.1 alone, name resolution fails

state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
chmod 755 "$state"
mkdir "$state"/{etc,controller,node}
mount --bind "$state/etc" /etc/slurm # srun inside a job looks nowhere else
cat >/etc/slurm/slurm.conf <<CONF
ClusterName=samefold
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/controller.pid
SlurmdPidFile=$state/node.pid
SlurmctldLogFile=$state/controller.log
SlurmdLogFile=$state/node.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=16000
PartitionName=main Nodes=localhost Default=YES State=UP
CONF

(umask 077 && head -c 1024 /dev/urandom >"$state/munge.key")
munged --force --key-file="$state/munge.key" --socket="$state/munge.socket" \
    --pid-file="$state/munge.pid" --log-file="$state/munge.log" --seed-file="$state/munge.seed"
slurmctld
slurmd
for _ in $(seq 60); do
    [ "$(sinfo --noheader --format=%t 2>/dev/null)" = idle ] && break
    sleep 1
done
ss --listening --tcp --numeric

pytest -q "$here/check.py" "$@"
