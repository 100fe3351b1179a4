#!/usr/bin/env bash
# Makes FOLDER/leitai-VERSION-linux-ARCH.tar.gz from a build on Debian: what an install holds, with every
# library but glibc, and the libraries' licences.
#
# usage: archive.sh BUILD FOLDER
set -euo pipefail
build=$1 folder=$2
name=leitai-$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$build/CMakeCache.txt")-linux-$(uname -m)
stage=$(mktemp -d "$folder/archive-XXXXXX")
trap 'rm -rf "$stage"' EXIT
top=$stage/$name
cmake --install "$build" --prefix "$top" --strip >/dev/null
programs=("$top"/bin/*)

# These are compiled in.
packages=(libcli11-dev libeigen3-dev libboost-dev nlohmann-json3-dev libjs-chart.js)

# The libraries lie within the programs' folder, so that they travel with an engine in it.
mkdir "$top/bin/lib"
for library in $(ldd "${programs[@]}" | awk '$2 == "=>" { print $3 }' | sort -u); do
  package=$(dpkg-query -S "*-linux-gnu/$(basename "$(realpath "$library")")" | sed -n '1s/:.*//p')
  [[ $package != libc6 ]] || continue
  cp -L "$library" "$top/bin/lib/"
  packages+=("$package")
done
# Unlike a RUNPATH, an RPATH also finds the libraries' own libraries.
# shellcheck disable=SC2016 # The loader expands it.
for program in "${programs[@]}"; do patchelf --force-rpath --set-rpath '$ORIGIN/lib' "$program"; done

licences=$top/share/doc/leitai/licences
mkdir "$licences"
cp -rL /usr/share/common-licenses "$licences/"
mapfile -t packages < <(printf '%s\n' "${packages[@]}" | sort -u)
for package in "${packages[@]}"; do cp -L "/usr/share/doc/$package/copyright" "$licences/$package"; done
{
  echo "The libraries are Debian's, unchanged. 'apt-get source NAME=VERSION' gives the source of each:"
  dpkg-query -W -f '${source:Package}=${source:Version}\n' "${packages[@]}" | sort -u
} >"$licences/SOURCES"

tar --owner=0 --group=0 --mode=a+rX -C "$stage" -czf "$folder/$name.tar.gz" "$name"
glibc=$(readelf -V "${programs[@]}" "$top"/bin/lib/* | grep -o 'Name: GLIBC_2[0-9.]*' | sort -V | sed -n '$s/.*_//p')
echo "$folder/$name.tar.gz"
echo "The archive needs glibc $glibc or later, and no other library." >&2
