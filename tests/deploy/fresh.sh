#!/usr/bin/env bash
# Follows the README in a minimal Debian 12, from a clone of this repository's HEAD. Then installs
# that clone's build, and its package in a second minimal Debian, and tries each.
# shellcheck source=tests/bench/common.sh
source tests/bench/common.sh
((EUID == 0)) || { echo "debootstrap needs root." >&2 && exit 2; }

# inside ROOT SCRIPT: as that system's root, in a mount and a process namespace that end with it.
inside() {
  # shellcheck disable=SC2016 # The inner shell expands these.
  unshare --mount --pid --fork --kill-child bash -ec '
    mount --bind "$1" "$1" && cd "$1"
    mount -t proc proc proc && mount --rbind /dev dev && mount --rbind /sys sys
    pivot_root . mnt && umount -l /mnt
    exec env -i HOME=/root PATH=/usr/local/bin:/usr/sbin:/usr/bin NODE_EXTRA_CA_CERTS=/etc/host.crt bash -euxc "$2"' - "$@"
}

debootstrap --variant=minbase bookworm "$scratch/built" >"$scratch/output" || { cat "$scratch/output" && exit 1; }
# This machine's ways to reach its package registries.
cp /etc/ssl/certs/ca-certificates.crt "$scratch/built/etc/host.crt"
cp -a "$scratch/built" "$scratch/packaged"
git clone -q --bare . "$scratch/built/srv/leitai.git"

# shellcheck disable=SC2016 # The inner shell expands these.
try='cd /tmp
  leitai run "$(dirname "$(command -v leitai)")/../share/leitai/examples/gomoku-match.toml" --games 100
  leitai coordinator --http 127.0.0.1:0 --listen 127.0.0.1:0 >said &
  until grep -q listening said; do kill -0 $!; sleep 0.1; done
  exec 3<>"/dev/tcp/127.0.0.1/$(sed -n "s/^serving.*://p" said)"
  printf "GET / HTTP/1.0\r\nHost: localhost\r\n\r\n" >&3
  grep "<title>Leitai" <&3'

inside "$scratch/built" "apt-get update -qq && apt-get install -y -qq --no-install-recommends git >/dev/null
  git clone file:///srv/leitai.git /root/leitai && cd /root/leitai
  ./dev demo
  ./dev test
  ./dev package
  cmake --install build
  $try"
cp "$scratch"/built/root/leitai/build/leitai_*.deb "$scratch/packaged/srv/leitai.deb"
inside "$scratch/packaged" "apt-get update -qq && apt-get install -y -qq --no-install-recommends /srv/leitai.deb >/dev/null
  $try"
echo "Fresh: the README's commands pass, and the install and the package each play and serve."
