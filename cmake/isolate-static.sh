#!/bin/sh
# Usage: isolate-static.sh HEADER INPUT.a OUTPUT.a
# Rewrites the static library so that only the header's functions are global. Its copy of Rust's runtime then cannot
# clash with that of another Rust library in the same program. It needs GNU binutils.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

grep -v '^ *//' "$1" | grep -o 'pf_[a-z0-9_]*(' | tr -d '(' | sort -u >"$work/functions"
sed 's/^/--undefined=/' "$work/functions" >"$work/roots"
"${LD:-ld}" -r --force-group-allocation --gc-sections "@$work/roots" "$2" -o "$work/prefabric.o"
# Rust embeds bitcode in its objects, which linker plugins of other versions cannot read.
"${OBJCOPY:-objcopy}" --keep-global-symbols="$work/functions" -R .llvmbc -R .llvmcmd "$work/prefabric.o"
"${AR:-ar}" crsD "$work/libprefabric.a" "$work/prefabric.o"
cmp -s "$work/libprefabric.a" "$3" || cp "$work/libprefabric.a" "$3"
