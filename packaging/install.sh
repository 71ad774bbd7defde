#!/bin/sh
# install.sh install DIRECTORY BUILD, or install.sh uninstall DIRECTORY. `make` calls it from the
# top of the source tree.
set -eu
umask 022

to=$2
case $to in
\~/*) to=$HOME/${to#\~/} ;; # sh leaves the tilde in PREFIX=~/.local
esac

# All that an install makes, apart from directories that other programs share.
owned="bin/glassay include/glassay include/glassay-gl lib/glassay lib/pkgconfig/glassay.pc
share/glassay share/doc/glassay share/man/man1/glassay.1 share/bash-completion/completions/glassay"

# An install does this too, or a technique that a newer version dropped would stay.
for path in $owned; do
    rm -rf "${to:?}/$path"
done
[ "$1" = install ] || exit 0

build=$3
copy() {
    target=$to/$1
    shift
    mkdir -p "$target"
    cp -RL "$@" "$target"
}
copy bin "$build/bin/glassay"
copy include harness/include/glassay
copy include/glassay-gl "$build/include/glad" "$build/include/KHR"
copy lib/glassay "$build/install/plugins/." "$build/lib/glassay/libglassay-preload.so"
copy lib/pkgconfig "$build/install/glassay.pc"
copy share/glassay "$build/share/glassay/."
rm -rf "$to/share/glassay/examples/glassay-out"
copy share/doc/glassay docs/.
copy share/man/man1 "$build/install/glassay.1"
mkdir -p "$to/share/bash-completion/completions"
cp packaging/completion.bash "$to/share/bash-completion/completions/glassay"

for path in $owned; do
    chmod -R u=rwX,go=rX "$to/$path"
done
echo "Installed in $to"
