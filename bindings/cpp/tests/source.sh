# FetchContent from a git URL, and add_subdirectory, each building the library with cargo.
source bindings/cpp/tests/common.sh
need_cmake

# A repository of the working tree as it is now, with what has not been committed.
mkdir "$work/origin"
git ls-files -z --cached --others --exclude-standard |
    tar --null --ignore-failed-read -T - -c 2>/dev/null | tar -x -C "$work/origin"
cd "$work"
unset $(git rev-parse --local-env-vars)
git -C origin init -q -b main
git -C origin add -A
git -C origin -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit -q -m Test

# Both routes build the same clone into one folder, which is kept, so the library compiles once.
export CARGO_INCREMENTAL=0 CARGO_PROFILE_DEV_DEBUG=false
quick=(-DPREFABRIC_PROFILE=dev -DPREFABRIC_CARGO_TARGET_DIR="$root/target/cpp/cargo" -DSOURCE=demo.c)
build_consumer fetched -DROUTE=fetch -DFROM="file://$work/origin" "${quick[@]}"
does_main_job static "$work/fetched/demo"
has_only_our_symbols --extern-only fetched/_deps/prefabric-build/debug/libprefabric.a

clone=$work/fetched/_deps/prefabric-src
build_consumer added -DROUTE=subdirectory -DFROM="$clone" -DBUILD_SHARED_LIBS=ON "${quick[@]}"
does_main_job shared "$work/added/demo"
[ -z "$(git -C "$clone" status --porcelain --ignored)" ] || fail "the build wrote into its source folder"
echo "FetchContent and add_subdirectory work"
