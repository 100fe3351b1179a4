#!/usr/bin/env bash
# Tries each way to install Leitai in minimal Debians, from a clone of this repository's HEAD.
#
# usage: fresh.sh [PART...]
#   12, 13   the README's commands on that Debian; then an install, and the package in a second root
#   conda    a build from environment.yml, by a user who is not root; needs micromamba
#   archive  the archive in bare roots of both Debians, by such a user
#   image    the container image, which buildah builds, and a match between its containers
# With FRESH_ROOTS set to a folder the roots stay there, and a later run goes on with them.
# shellcheck source=tests/bench/common.sh
source tests/bench/common.sh
((EUID == 0)) || { echo "debootstrap needs root." >&2 && exit 2; }
roots=$(realpath "${FRESH_ROOTS:-$scratch}")
declare -A suites=([12]=bookworm [13]=trixie)

# new_root NAME VERSION: a copy of a minimal system, unless there is one of that name.
new_root() {
  local bare=$roots/${suites[$2]}
  if [[ ! -f $bare/etc/debian_version || -d $bare/debootstrap ]]; then
    debootstrap --variant=minbase "${suites[$2]}" "$bare" >"$scratch/output" || { cat "$scratch/output" && exit 1; }
  fi
  [[ -d $roots/$1 ]] || cp -a "$bare" "$roots/$1"
  # This machine's ways to reach its package registries.
  cp /etc/ssl/certs/ca-certificates.crt "$roots/$1/etc/host.crt"
}

# check_out NAME: this repository's HEAD, as /srv/leitai in that root.
check_out() {
  local clone=$roots/$1/srv/leitai
  git init -q "$clone"
  git -c safe.directory="$clone" -C "$clone" fetch -q "$PWD" HEAD
  git -c safe.directory="$clone" -C "$clone" checkout -qf --detach FETCH_HEAD
}

# inside NAME USER SCRIPT: as that user's number, in a mount and a process namespace that end with it.
inside() {
  install -d -o "$2" "$roots/$1/home/$2"
  # shellcheck disable=SC2016 # The inner shell expands these.
  unshare --mount --pid --fork --kill-child bash -ec '
    mount --bind "$1" "$1" && cd "$1"
    mount -t proc proc proc && mount --rbind /dev dev && mount --rbind /sys sys
    pivot_root . mnt && umount -l /mnt
    exec setpriv --reuid "$2" --regid "$2" --clear-groups env -i "HOME=/home/$2" \
      PATH=/usr/local/bin:/usr/sbin:/usr/bin NODE_EXTRA_CA_CERTS=/etc/host.crt \
      MAMBA_SSL_VERIFY=/etc/host.crt bash -euxc "$3"' - "$roots/$1" "$2" "$3"
}

# A tournament, a worker that runs a program, and the dashboard. It needs `leitai` on the PATH.
# shellcheck disable=SC2016 # The inner shell expands these.
readonly try='cd "$(mktemp -d)"
  export LEITAI_DATA=$PWD/data
  leitai run "$(dirname "$(command -v leitai)")/../share/leitai/examples/gomoku-match.toml" --games 100
  leitai coordinator --http 127.0.0.1:0 --listen 127.0.0.1:0 >said &
  until grep -q listening said; do kill -0 $!; sleep 0.1; done
  sh -c "$(leitai token issue one --role worker --json | sed -n "s/.*\"command\": \"\(.*\)\".*/\1/p")" &
  timeout 100 leitai match --rule caro pbrain-leitai runs --depth 2 --games 4 \
    --coordinator "$(sed -n "s/^listening on //p" said)"
  exec 3<>"/dev/tcp/127.0.0.1/$(sed -n "s/^serving.*://p" said)"
  printf "GET / HTTP/1.0\r\nHost: localhost\r\n\r\n" >&3
  grep "<title>Leitai" <&3'

try_debian() {
  new_root "built-$1" "$1"
  check_out "built-$1"
  inside "built-$1" 0 "cd /srv/leitai
    ./dev demo
    ./dev test
    ./dev package
    cmake --install build
    $try"
  new_root "packaged-$1" "$1"
  cp "$roots/built-$1"/srv/leitai/build/leitai_*.deb "$roots/packaged-$1/srv/leitai.deb"
  inside "packaged-$1" 0 "apt-get update -qq
    apt-get install -y -qq --no-install-recommends --reinstall /srv/leitai.deb >/dev/null
    $try"
}

try_conda() {
  new_root conda 13
  check_out conda
  cp "$(command -v micromamba)" "$roots/conda/usr/local/bin/"
  chown -R 1000:1000 "$roots/conda/srv/leitai"
  inside conda 1000 "cd /srv/leitai
    ./dev build 2>&1 | grep 'micromamba create'
    micromamba run -n leitai true || micromamba create -q -y -f environment.yml
    micromamba run -n leitai ./dev demo
    micromamba run -n leitai cmake --install build --prefix ~/.local >/dev/null
    PATH=~/.local/bin:\$PATH
    $try"
}

# The one that Debian 12 made, if that part has run; or else this machine's.
find_archive() {
  local archives=("$roots"/built-12/srv/leitai/build/leitai-*.tar.gz)
  if [[ -f ${archives[0]} ]]; then echo "${archives[0]}"; else ./dev package | tail -n 1; fi
}

try_archive() {
  local version
  for version in 12 13; do
    new_root "bare-$version" "$version"
    cp "$archive" "$roots/bare-$version/srv/leitai.tar.gz"
    # Nothing may come from the system but glibc.
    # shellcheck disable=SC2016 # The inner shell expands these.
    inside "bare-$version" 1000 'cd "$(mktemp -d)" && mkdir "any where" && tar -xf /srv/leitai.tar.gz -C "any where"
      PATH=$(echo "$PWD/any where"/*/bin):$PATH
      if ldd "any where"/*/bin/{leitai,leitai-xiangqi,pbrain-leitai} | grep "=>" |
        grep -vE "any where|lib(c|m|dl|pthread|resolv|rt)\.so"; then exit 1; fi
      '"$try"
  done
}

# A minimal root stands in for the base image, and the archive for the stage that makes it.
try_image() {
  builder() { buildah --root "$scratch/images" --runroot "$scratch/run" --storage-driver vfs "$@"; }
  export BUILDAH_ISOLATION=chroot
  new_root image 12
  local container name
  container=$(builder from scratch)
  builder add -q "$container" "$roots/image" /
  builder commit -q --rm "$container" base >/dev/null
  mkdir -p "$scratch/stage/leitai" "$scratch/tokens"
  tar -xf "$archive" -C "$scratch/stage/leitai" --strip-components=1
  builder build -q --pull-never --build-arg BASE=localhost/base --build-context "build=$scratch/stage" \
    -f deploy/Dockerfile -t leitai deploy

  for name in admin worker; do openssl rand -hex 32 >"$scratch/tokens/$name.token"; done
  chown -R 10001 "$scratch/tokens"
  chmod a+x "$scratch"
  contained() { builder run -v "$scratch/tokens:/tokens" "$(builder from -q --pull-never leitai)" -- "$@"; }
  [[ $(contained id -u) == 10001 ]]
  contained timeout 90 leitai coordinator --listen 127.0.0.1:0 --token-dir /tokens >"$scratch/said" &
  await grep -q listening "$scratch/said"
  local there=(--coordinator "$(sed -n 's/^listening on //p' "$scratch/said")")
  for name in one two; do
    contained timeout 60 leitai worker --name $name --slots 1 --allow-programs --exit-when-idle 20s \
      --token-file /tokens/worker.token "${there[@]}" &
  done
  contained timeout 60 leitai match --game gomoku pbrain-leitai runs --depth 2 --games 20 \
    --token-file /tokens/admin.token "${there[@]}"
  wait
  builder images leitai
}

(($# > 0)) || set -- 12 13 conda archive image
for part in "$@"; do
  case $part in
    12 | 13) try_debian "$part" ;;
    conda) try_conda ;;
    archive | image)
      archive=$(find_archive)
      "try_$part"
      ;;
    *) echo "There is no part '$part'." >&2 && exit 2 ;;
  esac
  echo "Fresh: $part passes."
done
