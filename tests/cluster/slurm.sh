#!/bin/bash
# hosts.sh COUNT slurm.sh COMMAND...
# Runs COMMAND against a throw-away Slurm whose nodes are hosts.sh's hosts, with 4 CPUs each and
# 300 MB a CPU. Exits with 77, which ctest reports as skipped, if Slurm isn't installed.
set -euo pipefail

PATH=$PATH:/usr/sbin
if ! hash munged slurmctld slurmd sbatch; then
  echo "skipped: Slurm isn't installed"
  exit 77
fi

home=$PWD/slurm
mkdir -p "$home/state"
export SLURM_CONF=$home/slurm.conf
cat >"$SLURM_CONF" <<EOF
ClusterName=test
SlurmctldHost=$(hostname -s)
SlurmUser=root
AuthInfo=socket=$home/munge.socket
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/%n
TmpFS=$home/%n
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/%n.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
DefMemPerCPU=300
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
ReturnToService=2
KillWait=5
NodeName=h[1-$MRMPI_TEST_HOSTS] CPUs=4 RealMemory=4000
PartitionName=test Nodes=ALL Default=YES
EOF

# shellcheck source=tests/cluster/checks.sh
source "$(dirname "$0")/checks.sh"

daemons=()
start() {
  "$@" >>"$home/daemons.log" 2>&1 &
  daemons=($! "${daemons[@]}")
}
queue_is_empty() { [[ -z $(timeout 2 squeue --noheader) ]]; }
all_idle() { [[ $(timeout 2 sinfo --noheader --format='%t %D') == "idle $MRMPI_TEST_HOSTS" ]]; }
stop() {
  (($? == 0)) || tail -n 30 "$home/daemons.log" slurm-*.out || true
  timeout 5 scancel --partition=test || true
  (await queue_is_empty) || true
  for daemon in "${daemons[@]}"; do
    kill "$daemon" || true
    wait "$daemon" || true
  done
}
trap stop EXIT

mungekey --create --keyfile="$home/munge.key"
start munged --foreground --socket="$home/munge.socket" --key-file="$home/munge.key" \
  --pid-file="$home/munged.pid" --seed-file="$home/munge.seed"
await test -S "$home/munge.socket"
start slurmctld -D -c
for i in $(seq "$MRMPI_TEST_HOSTS"); do
  mkdir "$home/h$i"
  start ./on-host "h$i" exec slurmd -D -N "h$i"
done
await all_idle
"$@"
