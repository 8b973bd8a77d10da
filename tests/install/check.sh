#!/bin/sh
# Installs from the tarball and from the package, and uses each outside the checkout.
#
#     check.sh BUILD VERSION      after `make dist deb`; `make check-install` does it all
set -eu
top=$PWD
build=$(cd "$1" && pwd)
version=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
    echo "check-install: $*" >&2
    exit 1
}

check_program() {
    [ "$("$1" --version)" = "bankviz $version" ] || fail "$1 gives another version"
    "$1" report --index '32 * tid' --json | grep -q '"conflicts": 31' || fail "$1 does not count"
    "$1" export transpose --format svg --theme light | grep -q '</svg>' ||
        fail "$1 lacks the shipped files"
}

echo "check-install: the tarball"
tar -xzf "$build/bankviz-$version.tar.gz"
unpacked() {
    MAKEFLAGS='' "${MAKE:-make}" -s -j2 -C "bankviz-$version" CFLAGS=-O0 \
        DESTDIR="$work/a stage" PREFIX=/opt/bv "$@"
}
unpacked install
prefix="$work/a stage/opt/bv"
check_program "$prefix/bin/bankviz"
for file in man/man1/bankviz.1 bash-completion/completions/bankviz zsh/site-functions/_bankviz \
    fish/vendor_completions.d/bankviz.fish bankviz/scenario.schema.json bankviz/themes/dark.yaml \
    doc/bankviz/LICENSE doc/bankviz/docs/install.md; do
    [ -s "$prefix/share/$file" ] || fail "share/$file was not installed"
done
mandoc -T lint -W warning "$prefix/share/man/man1/bankviz.1"
PATH="$prefix/bin:$PATH" sh "$top/tests/install/completions.sh" "$prefix/share"
unpacked uninstall
[ -z "$(find "$work/a stage" ! -type d)" ] || fail "uninstall left files behind"
[ ! -d "$prefix/share/bankviz" ] || fail "uninstall left its folder behind"

echo "check-install: the package"
package=$build/bankviz_${version}_$(dpkg --print-architecture).deb
dpkg-deb --field "$package" Depends | grep -q libncursesw || fail "the package names no libraries"
dpkg-deb --extract "$package" package
check_program package/usr/bin/bankviz
echo "check-install: all is well"
