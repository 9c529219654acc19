# The C, C++ and Python tests against a DLL for the MSVC target, under Wine.
source tools/platforms/common.sh
mingw=x86_64-w64-mingw32
need $mingw-gcc gcc-mingw-w64-x86-64-posix
need $mingw-g++ g++-mingw-w64-x86-64-posix
need wine "wine wine64"

# Microsoft's libraries cannot be passed on, so MinGW's stand in for them.
prepare_link_libraries() {
    local name
    mkdir -p "$1"
    for name in kernel32 ntdll userenv ws2_32 dbghelp; do
        ln -sf "$($mingw-gcc -print-file-name=lib$name.a)" "$1/$name.lib"
    done
    ln -sf "$($mingw-gcc -print-file-name=libucrt.a)" "$1/msvcrt.lib"
    printf '%s\n' "LIBRARY ucrtbase.dll" EXPORTS {ceil,floor,round,trunc,pow,sin,cos,atan2}{,f} >"$1/math.def"
    (cd "$1" && $mingw-dlltool -d math.def -l math.lib)
    $mingw-gcc -O1 -Wall -Wextra -Werror -c "$here/windows_runtime.c" -o "$1/runtime.o"
}

build_dll() {
    local target=x86_64-pc-windows-msvc libraries=$built/windows-libraries release flags
    prepare_link_libraries "$libraries"
    flags=(-Dwarnings -Clinker="$(rustc --print target-libdir)/../bin/rust-lld" -Lnative="$libraries"
        -Clink-arg="$libraries/runtime.o" -Clink-arg="$($mingw-gcc -print-libgcc-file-name)" -Clink-arg=math.lib)
    if [ ! -d "$(rustc --print target-libdir --target $target)" ]; then
        release=$(rustc --version | cut -d' ' -f2)
        from_conda "windows-std-$release" "rust-std-$target=$release" --no-deps
        flags+=(--sysroot "$TOOLS_DIR/windows-std-$release")
    fi
    CARGO_ENCODED_RUSTFLAGS=$(IFS=$'\x1f' && echo "${flags[*]}") \
        quietly $CARGO rustc --locked --release --lib --crate-type cdylib --target $target
    cp "target/$target/release"/prefabric.dll{,.lib} "$work"
}

start_wine() {
    export WINEPREFIX=$TOOLS_DIR/wine WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml= LC_ALL=C.UTF-8
    trap 'wineserver --kill || true; rm -rf "$work"' EXIT
    if [ ! -e "$WINEPREFIX/.installed" ]; then
        quietly wineboot --init
        quietly wine winecfg -v win10
        local random=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
        [ -e "$random" ] || $mingw-gcc -Wall -Wextra -Werror -shared "$here/wine_random.c" -ladvapi32 -o "$random"
        wineserver --wait
        touch "$WINEPREFIX/.installed"
    fi
    # Wine's services would otherwise start with the first test, and hold its output open.
    wineserver --persistent || true
    wineboot >/dev/null 2>&1
}

test_cpp_wrapper() {
    local sources=("$tests"/wrapper/*.cpp)
    # With windows.h first, as in most programs there.
    quietly $mingw-g++ -std=c++17 -Wall -Wextra -pedantic -Werror -Wa,-mbig-obj -DPF_SHARED -Iinclude \
        -DEXPECTED_VERSION="\"$VERSION\"" -include windows.h "${sources[@]/#/-include}" -x c++ /dev/null -x none \
        "${link[@]}" -o "$work/wrapper.exe"
    wine "$work/wrapper.exe" "$work/wrapper-files" || fail "the C++ wrapper's tests"
}

test_python() {
    local site=$TOOLS_DIR/windows-python/tests left_out=(install interop usd)
    from_conda windows-python python=3.12 --platform win-64
    [ -d "$site" ] || python3 -m pip install --quiet --disable-pip-version-check --target "$site" --only-binary :all: \
        --platform win_amd64 --python-version 3.12 colorama -r <(grep -E '^(pytest|numpy)' bindings/python/requirements-test.txt)
    left_out=("${left_out[@]/#/--ignore=bindings/python/tests/test_}")
    # NumPy needs conda's C runtime in place of Wine's. Python needs pipes, or it finds its standard handles invalid.
    : | WINEDLLOVERRIDES="$WINEDLLOVERRIDES;ucrtbase=n,b" PYTHONPATH="Z:$site;Z:$root/bindings/python" \
        PREFABRIC_LIBRARY="Z:$work/prefabric.dll" PYTHONDONTWRITEBYTECODE=1 \
        wine "$TOOLS_DIR/windows-python/python.exe" -m pytest -o cache_dir="Z:$work/pytest" "${left_out[@]/%/.py}" \
        ${PYTEST_ARGS:-} 2>&1 | cat || fail "the Python tests"
}

compile=($mingw-gcc -DPF_SHARED)
link=("$work/prefabric.dll.lib" -static -pthread)
launch=(wine)
suffix=.exe
build_dll
start_wine
for part in ${PARTS:-c_programs cpp_wrapper python}; do "test_$part"; done
