#!/usr/bin/env bash
# Three workers in network namespaces of their own, whose links drop every packet for seconds at a time.
# usage: partitions [PARTITIONS]
[[ ${inside:-} ]] || inside=1 exec unshare --map-root-user --net "$0" "$@"
# shellcheck source=tests/bench/common.sh
source tests/bench/common.sh
partitions=${1:-12}
job=(match "classic,depth=2" "classic,depth=2,threats=on" --seed 3)

ip link set lo up
ip link add hub type bridge
ip address add 10.7.0.1/24 dev hub
ip link set hub up
leitai coordinator --listen 10.7.0.1:7464 --worker-timeout 3s 2>"$scratch/log" >/dev/null &
await test -e "$LEITAI_DATA/worker.token"

has_own_network() { [[ $(readlink "/proc/$1/ns/net") != "$(readlink /proc/self/ns/net)" ]]; }
for n in 1 2 3; do
  unshare --net sleep infinity &
  host=$!
  await has_own_network "$host"
  ip link add "port$n" master hub up type veth peer name eth0 netns "$host"
  nsenter -t "$host" -n sh -c "ip address add 10.7.0.1$n/24 dev eth0 && ip link set eth0 up"
  nsenter -t "$host" -n leitai worker --name "w$n" --slots 1 --quiet --coordinator 10.7.0.1:7464 \
    --token-file "$LEITAI_DATA/worker.token" &
done

leitai "${job[@]}" --games 10000000 --detach --coordinator 10.7.0.1:7464 \
  --token-file "$LEITAI_DATA/admin.token" >/dev/null 2>&1
RANDOM=1
for ((n = 1; n <= partitions; n++)); do
  sleep 1
  # A port that leaves the bridge stays up, so neither end is told. Every fourth time, all leave.
  ports=("port$((RANDOM % 3 + 1))")
  ((n % 4 != 0)) || ports=(port1 port2 port3)
  for port in "${ports[@]}"; do ip link set "$port" nomaster; done
  sleep $((RANDOM % 6 + 1))
  for port in "${ports[@]}"; do ip link set "$port" master hub; done
done
all_are_back() { leitai workers --json | jq -e '[.workers[] | select(.games > 0)] | length == 3'; }
await all_are_back
leitai job pause 1 --json >"$scratch/job.json"

games_in() { leitai job export 1 --format jsonl --data "$1" | jq -c 'del(.seconds, .worker)' | sha256sum; }
leitai "${job[@]}" --games "$(jq .games "$scratch/job.json")" --data "$scratch/calm" >/dev/null 2>&1
[[ $(games_in "$LEITAI_DATA") == "$(games_in "$scratch/calm")" ]] || { echo "The games differ." >&2 && exit 1; }
echo "$partitions partitions, $(grep -c 'silent for too long' "$scratch/log") workers timed out," \
  "$(jq -r '"\(.revoked_attempts) revoked attempts: all \(.games)"' "$scratch/job.json") games equal a calm run's"
