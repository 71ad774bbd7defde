#!/bin/sh
# deb.sh BUILD VERSION ASSIMP_PACKAGE: makes BUILD/glassay_VERSION_ARCH.deb.
set -eu
umask 022

build=$1 version=$2 assimp=$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/root

packaging/install.sh install "$root/usr" "$build" >/dev/null
strip --strip-unneeded "$root/usr/bin/glassay" "$root/usr/lib/glassay/libglassay-preload.so"
gzip -9n "$root/usr/share/man/man1/glassay.1"

# dpkg-shlibdeps wants to stand in a source package, and an empty one will do.
mkdir "$work/debian" "$root/DEBIAN"
touch "$work/debian/control"
linked=$(cd "$work" && dpkg-shlibdeps -O root/usr/bin/glassay 2>shlibdeps.log) ||
    { cat "$work/shlibdeps.log" >&2 && exit 1; }

# The drivers and assimp are opened at run time, so no tool finds them. The headers need cglm's.
cat >"$root/DEBIAN/control" <<EOF
Package: glassay
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: glassay maintainers <${DEBEMAIL:-root@localhost}>
Installed-Size: $(du -sk "$root/usr" | cut -f1)
Depends: ${linked#shlibs:Depends=}, libegl1, libegl-mesa0, libgl1-mesa-dri, $assimp, libcglm-dev
Recommends: libosmesa6, xvfb, apitrace, gcc | c-compiler, libc6-dev, pkg-config
Suggests: mesa-vulkan-drivers
Section: devel
Priority: optional
Description: deterministic, headless OpenGL test and performance harness
 glassay renders shaders, models and C techniques without a display, checks
 them against golden images and invariants, and finds the pipeline stage that
 limits them.
EOF
(cd "$root" && find usr -type f -exec md5sum {} + | sort -k 2 >DEBIAN/md5sums)
dpkg-deb --root-owner-group -Zgzip --build "$root" "$build"
