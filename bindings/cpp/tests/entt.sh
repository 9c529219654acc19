# Usage: entt.sh demo|test. ENTT_INCLUDE may name the folder that holds entt/.
source bindings/cpp/tests/common.sh

if [ -z "${ENTT_INCLUDE:-}" ]; then
    from_conda entt entt=3.16 --no-deps
    ENTT_INCLUDE=$TOOLS_DIR/entt/include
fi
run() {
    $COMPILE -isystem "$ENTT_INCLUDE" "$1" -o "$work/program" $LINK
    timeout 120 "$work/program"
}

run examples/entt/main.cpp >"$work/output"
if [ "$1" = demo ]; then
    cat "$work/output"
    exit
fi
diff - "$work/output" <<'END' || fail "the EnTT example"
Ten guards: 10 entities, 1000 hp
One is overridden: 10 entities, 1400 hp
The prefab's hp changes: 10 entities, 1220 hp
The prefab gains a hat: 20 entities, 1220 hp
The hat is undone: 10 entities, 1220 hp
END
run "$tests/entt.cpp"
