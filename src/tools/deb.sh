#!/bin/sh
# Packs the tree installed under WORK/root as a Debian package in OUT.
#
#     deb.sh WORK VERSION OUT
set -eu
umask 022
out=$(cd "$3" && pwd)
version=$2
cd "$1"

strip root/usr/bin/bankviz
gzip -9n root/usr/share/man/man1/bankviz.1
cp root/usr/share/doc/bankviz/LICENSE root/usr/share/doc/bankviz/copyright

# dpkg-shlibdeps works only in something that looks like a source package.
mkdir -p debian root/DEBIAN
printf 'Source: bankviz\n\nPackage: bankviz\nArchitecture: any\n' >debian/control
depends=$(dpkg-shlibdeps -O root/usr/bin/bankviz)
architecture=$(dpkg --print-architecture)

cat >root/DEBIAN/control <<EOF
Package: bankviz
Version: $version
Architecture: $architecture
Maintainer: ${DEB_MAINTAINER:-The bankviz authors <bankviz@localhost>}
Installed-Size: $(du -sk root/usr | cut -f1)
Depends: ${depends#shlibs:Depends=}
Section: devel
Priority: optional
Description: show and fix GPU shared-memory bank conflicts
 bankviz shows, cycle by cycle in the terminal, how a GPU's shared memory
 serves a warp. It reads CUDA, HIP and OpenCL kernels, counts their bank
 conflicts and finds layouts that remove them. It needs no GPU.
EOF
(cd root && find usr -type f -exec md5sum {} + | sort -k 2 >DEBIAN/md5sums)
dpkg-deb --root-owner-group --build root "$out/bankviz_${version}_$architecture.deb"
