#!/usr/bin/env bash
# A real Slurm starts the job array, whose workers finish a tournament and then exit.
# shellcheck source=tests/deploy/common.sh
source tests/deploy/common.sh
ip address add 127.0.0.2/8 dev lo
# A socket's path must be short.
mount -t tmpfs tmpfs /run
host=$(hostname -s)

mungekey --create --keyfile /run/munge.key
munged --foreground --force --key-file /run/munge.key --socket /run/munge.socket \
  --pid-file /run/munge.pid --seed-file /run/munge.seed 2>"$scratch/munge.log" &
export SLURM_CONF=$scratch/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
SlurmUser=root
AuthInfo=socket=/run/munge.socket
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
StateSaveLocation=/run/state
SlurmdSpoolDir=/run/spool
NodeName=$host NodeAddr=127.0.0.1 CPUs=3 State=UNKNOWN
PartitionName=all Nodes=ALL Default=YES State=UP
END
await test -S /run/munge.socket
slurmctld -D >"$scratch/slurmctld.log" 2>&1 &
slurmd -D >"$scratch/slurmd.log" 2>&1 &
node_is_idle() { [[ $(sinfo --noheader --format %T) == idle ]]; }
patience=60 await node_is_idle || fail "$(tail "$scratch"/*.log)"

leitai coordinator --quiet >"$scratch/said" &
await grep -q listening "$scratch/said"
export LEITAI_COORDINATOR=127.0.0.1:7464
leitai tournament 'classic,depth={1,2}' leitai-xiangqi,depth=2 --games 1000 --require slurm --detach >/dev/null
array=$(sbatch --parsable --array=1-3 --cpus-per-task=1 --output "$scratch/worker-%a.out" deploy/slurm/workers.sbatch \
  --token-file "$LEITAI_DATA/worker.token" --allow-programs --cache "$scratch/cache" --exit-when-idle 3s)

all_are_playing() { leitai workers --json | jq -e '[.workers[] | select(.games > 0)] | length == 3'; }
patience=90 await all_are_playing || fail "$(squeue && tail "$scratch"/*.out "$scratch"/*.log)"
scancel "${array}_1"
leitai job watch 1 --json >"$scratch/job.json"
jq -e '.games == 3000 and .revoked_attempts == 0 and ([.standings[].forfeits] | add) == 0' "$scratch/job.json" >/dev/null ||
  fail "$(cat "$scratch/job.json")"
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }
patience=60 await queue_is_empty
grep -q 'told to stop' "$scratch/worker-1.out" || fail "the cancelled worker did not drain"
for task in 2 3; do
  scontrol show job "${array}_$task" | grep -q JobState=COMPLETED || fail "$(cat "$scratch/worker-$task.out")"
done
echo "Slurm: three workers played 3000 games; one was cancelled at no loss, and two exited when idle."
