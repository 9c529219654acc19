#!/bin/sh
# Usage: isolate-static.sh HEADER INPUT.a OUTPUT.a
# Rewrites the static library so that only the header's functions are global. Its copy of Rust's runtime then cannot
# clash with that of another Rust library in the same program. It needs GNU binutils.
set -eu
if [ "$3" -nt "$2" ]; then exit; fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

grep -v '^ *//' "$1" | grep -o 'pf_[a-z0-9_]*(' | tr -d '(' | sort -u >"$work/functions"
sed 's/^/--undefined=/' "$work/functions" >"$work/roots"
# Rust gives each function sections of its own, and objcopy is very slow with that many. It also embeds bitcode, which
# linker plugins of other versions cannot read. Without .eh_frame, a panic would abort the host instead of failing the
# call.
cat >"$work/script" <<'END'
SECTIONS {
    .text 0 : { *(.text .text.*) }
    .rodata 0 : { *(.rodata .rodata.*) }
    .data.rel.ro 0 : { *(.data.rel.ro .data.rel.ro.*) }
    .gcc_except_table 0 : { *(.gcc_except_table .gcc_except_table.*) }
    .eh_frame 0 : { KEEP(*(.eh_frame)) }
    /DISCARD/ : { *(.llvmbc .llvmcmd) }
}
END
"${LD:-ld}" -r -T "$work/script" --force-group-allocation --gc-sections --strip-debug "@$work/roots" "$2" \
    -o "$work/prefabric.o"
# ld keeps the imports of the code that it dropped, and makes the weak ones among them strong.
"${NM:-nm}" -u "$work/prefabric.o" | sed 's/.* //' >"$work/imports"
"${OBJCOPY:-objcopy}" --keep-global-symbols="$work/functions" --strip-unneeded-symbols="$work/imports" "$work/prefabric.o"
"${AR:-ar}" crsD "$work/libprefabric.a" "$work/prefabric.o"
mkdir -p "$(dirname "$3")"
cp "$work/libprefabric.a" "$3"
