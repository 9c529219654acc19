# Tests the panels with no window, and then drives the real editor through a designer's job. The points that it clicks
# are those of a window of 1280 by 800 with DejaVu Sans. Its screenshots stay in $EDITOR_DIR/screenshots.
source bindings/cpp/tests/common.sh
source examples/editor/tests/window.sh

for program in Xvfb xdotool xwd pnmtopng; do
    command -v $program >/dev/null || skip "$program is missing; install xvfb, xdotool, x11-apps and netpbm"
done
[ -e /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf ] || skip "a font is missing; install fonts-dejavu-core"

$COMPILE $FLAGS examples/editor/tests/panels.cpp -o "$EDITOR_DIR/panels" $LINK $LIBS
"$EDITOR_DIR/panels" || fail "the panels"

from_conda imgui 'imgui>=1.92' --no-deps
$COMPILE -isystem "$TOOLS_DIR/imgui/include" -fno-exceptions -fsyntax-only -include prefabric_imgui.hpp -x c++ /dev/null

shots=$EDITOR_DIR/screenshots project=$work/project
mkdir -p "$shots"
cp -R examples/editor/sample "$project"
trap 'kill $(jobs -p) 2>/dev/null; rm -rf "$work"' EXIT
start_display

# saved FILE OBJECT FIELD VALUE
saved() {
    local value
    value=$("$TOOL" get "$project/$1" "$2" "$3") || true
    [ "$value" = "$4" ] || { shoot failure; fail "$2 $3 in $1 is $value, not $4"; }
}
is_unsaved() { [[ $(title) == *'*'* ]]; }
save() {
    is_unsaved || { shoot failure; fail "there is nothing to save after $1"; }
    key ctrl+s
    ! is_unsaved || fail "saving after $1"
}
answer() { write "$1"; key Return; frames; }
# type_number X Y NUMBER
type_number() { send keydown ctrl; click "$1" "$2"; send keyup ctrl; answer "$3"; }
has_ended() { frames 5; ! is_running && wait "$program_pid"; }

launch "$EDITOR_DIR/editor" "$project"
click 100 128
click 16 128
click 100 147
shoot overview

# Place a guard, override its speed, and apply that.
drag 50 545 480 500
type_number 1137 448 4
save "an override"
saved level.scene Guard translation "[-0.7, 0.0, 4.7]"
saved level.scene Guard Stats.speed 4.0
saved Actor/Guard.prefab Guard Stats.speed 1.5
click 960 448
shoot apply
click 1000 481
save "an apply"
saved level.scene Recruit Stats.speed 4.0
saved level.scene Squad/Captain Stats.speed 2.5
key ctrl+z
save "an undo"
saved level.scene Recruit Stats.speed 1.5
saved level.scene Guard Stats.speed 4.0

# A drag of a handle is one step.
drag 530 517 630 552
save "a move"
moved=$("$TOOL" get "$project/level.scene" Guard translation)
[[ $moved == '[1.5'*', 0.0, 4.7]' ]] || fail "the handle moved it to $moved"
key ctrl+z
save "undoing a move"
saved level.scene Guard translation "[-0.7, 0.0, 4.7]"

# Make a variant, and set its parameter.
click 60 545 3
click 100 596
answer Actor:Scout
click 100 90
type_number 1137 142 60
shoot variant
save "a variant"
saved Actor/Scout.prefab Scout Stats.hp 60
key Delete
shoot refusal
! is_unsaved || fail "a prefab's root was deleted"
key ctrl+b

# Playing changes nothing, whatever happens in the game.
key ctrl+p
click 100 90
key Delete
key ctrl+z
shoot playing
key ctrl+p
! is_unsaved || fail "playing changed the level"

# Deleting a prefab asks first.
click 60 545 3
click 100 676
shoot delete
[ -e "$project/Actor/Guard.prefab" ] || fail "a prefab was deleted without a question"
click 580 422

# A changed file is reloaded, and a model from outside the project is imported.
quietly "$TOOL" set "$project/level.scene" Recruit Stats.speed 9
key F5
cp "$project/Art/Tree.glb" "$work/Pine.glb"
key ctrl+i
answer "$work/Pine.glb"
key ctrl+b
key Insert
save "an import"
saved level.scene Recruit Stats.speed 9.0
saved level.scene Object name '"Object"'
saved Model/Pine.prefab Pine/Pine name '"Pine"'

# Quitting asks first. Cancel keeps the work, and Discard leaves the files alone.
key Delete
key ctrl+q
shoot unsaved
click 620 472
is_running && is_unsaved || fail "Cancel"
key ctrl+q
click 545 472
has_ended || fail "Discard"
saved level.scene Object name '"Object"'

# The level opens again with the guard, whose override can be reverted.
launch "$EDITOR_DIR/editor" "$project"
click 100 185
shoot reopened
click 1260 448
key ctrl+q
click 470 472
has_ended || fail "Save"
saved level.scene Guard Stats.speed 1.5
quietly "$TOOL" check "$project"

# The program of docs/panels.md opens its window.
awk '/^```$/ { on = 0 } on; /^```cpp$/ { on = 1 }' docs/panels.md >"$work/panels.cpp"
$COMPILE $FLAGS "$work/panels.cpp" -o "$work/panels" $LINK $LIBS
launch "$work/panels"
shoot panels

echo "The panels and the editor work"
