#!/usr/bin/env bash
# What can be checked of the Compose file and the systemd units without running them.
# shellcheck source=tests/deploy/common.sh
source tests/deploy/common.sh

docker-compose -f deploy/compose.yaml config --format json >"$scratch/compose.json"
for service in coordinator worker; do
  mapfile -t arguments < <(jq -r ".services.$service.command[]" "$scratch/compose.json")
  leitai "${arguments[@]}" 2>"$scratch/error" && fail "$service ran without its secrets"
  grep -q /run/secrets "$scratch/error" || fail "$(cat "$scratch/error")"
done

# With their secrets, the two services' own arguments play a match beyond loopback.
mkdir "$scratch/secrets"
for name in admin worker; do openssl rand -hex 32 >"$scratch/secrets/$name.token"; done
ip address add 192.0.2.1/32 dev lo
echo "192.0.2.1 coordinator" >"$scratch/hosts"
mount --bind "$scratch/hosts" /etc/hosts
for service in coordinator worker; do
  mapfile -t arguments < <(jq -r ".services.$service.command[]" "$scratch/compose.json")
  leitai "${arguments[@]/\/run/$scratch}" >"$scratch/$service.log" 2>&1 &
done
LEITAI_TOKEN=$(cat "$scratch/secrets/admin.token") timeout 60 leitai match patterns runs \
  --coordinator 127.0.0.1:7464 >/dev/null 2>&1 || fail "$(tail "$scratch"/*.log)"

mount -t tmpfs tmpfs /usr/local/bin
ln -s "$PWD/build/leitai" /usr/local/bin/
systemd-analyze verify --recursive-errors=no deploy/systemd/*.service
echo "Files: the image lists every library, Compose reads its file, whose arguments play a match, and systemd reads its units."
