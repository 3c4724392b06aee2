#!/usr/bin/env bash
# Runs the demo through a real one-node Slurm on loopback, and compares it with a local run.
# Needs root, lexshift[cluster] on the PATH, and Debian's slurmctld, slurmd, slurm-client and munge.
set -euo pipefail
work=$(mktemp -d)
chmod 755 "$work"
trap 'kill $(jobs -p); wait; rm -rf "$work"' EXIT
export SLURM_CONF=$work/slurm.conf
node=$(hostname -s)
cat >"$SLURM_CONF" <<EOF
ClusterName=trial
SlurmctldHost=$node(127.0.0.1)
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$work/munge.socket
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SlurmdParameters=config_overrides
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
MpiDefault=none
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
NodeName=$node NodeAddr=127.0.0.1 CPUs=2 RealMemory=16000
PartitionName=main Nodes=ALL Default=YES State=UP
EOF
mungekey --create --keyfile "$work/munge.key"
munged --foreground --force --key-file "$work/munge.key" --socket "$work/munge.socket" \
  --pid-file "$work/munge.pid" --seed-file "$work/munge.seed" 2>"$work/munge.log" &
sleep 1
slurmctld -D 2>"$work/slurmctld.log" &
slurmd -D 2>"$work/slurmd.log" &
timeout 60 sh -c 'until sinfo -h -o %t 2>/dev/null | grep -qx idle; do sleep 1; done'

lexshift demo -o "$work/local" --no-cache >/dev/null
lexshift demo -o "$work/slurm" --cache "$work" --cluster slurm --workers 2 \
  --cluster-option interface=lo >/dev/null
cmp "$work/local/changes.csv" "$work/slurm/changes.csv"
echo "$(scontrol show jobs | grep -c ^JobId=) Slurm jobs gave the same changes.csv as a local run."
