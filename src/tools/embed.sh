#!/bin/sh
# Prints a C file that holds the given files, for base/assets.h.
set -eu
echo '#include "base/assets.h"'
n=0
for file in "$@"; do
    echo "static const unsigned char file_${n}[] = {"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0};'
    n=$((n + 1))
done
echo 'const Asset assets[] = {'
n=0
for file in "$@"; do
    echo "{\"$file\", (const char *)file_$n, sizeof file_$n - 1},"
    n=$((n + 1))
done
echo '{0}};'
