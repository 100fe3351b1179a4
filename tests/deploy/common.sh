# shellcheck shell=bash
# Each test runs as root of namespaces of its own, with only loopback, and all that it starts ends with it.
if [[ -z ${inside:-} ]]; then
  as_root=()
  ((EUID == 0)) || as_root=(--map-root-user)
  inside=1 exec unshare "${as_root[@]}" --net --mount --pid --fork --kill-child --mount-proc "$0"
fi
# shellcheck source=tests/bench/common.sh
source tests/bench/common.sh
export PATH=$PWD/build/tools/cluster/bin:$PATH:/usr/sbin
unset http_proxy https_proxy HTTP_PROXY HTTPS_PROXY
ip link set lo up

fail() { echo "FAILED: $*" >&2 && exit 1; }
