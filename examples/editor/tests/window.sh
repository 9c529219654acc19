# Drives a program's window on a display of its own. It needs `work`, `shots` and `fail`.

start_display() {
    cc -std=c99 -Wall -Wextra -Werror -shared -fPIC examples/editor/tests/frames.c -o "$work/frames.so" -ldl
    mkfifo "$work/display"
    Xvfb -displayfd 3 -screen 0 1280x800x24 -nolisten tcp -noreset -r 3>"$work/display" 2>/dev/null &
    display_pid=$!
    read -r number <"$work/display" || fail "Xvfb did not start"
    export DISPLAY=:$number
}

is_running() { kill -0 "$program_pid" 2>/dev/null; }
frame_count() { stat -c %s "$work/frames"; }

# Waits for some more frames, or for the program to end.
frames() {
    local wanted=$(($(frame_count) + ${1:-3})) deadline=$((SECONDS + 120))
    while is_running && (($(frame_count) < wanted)); do
        ((SECONDS < deadline)) || fail "the window has stopped drawing"
        sleep 0.02
    done
}

launch() {
    : >"$work/frames"
    FRAMES_FILE=$work/frames LD_PRELOAD=$work/frames.so "$@" &
    program_pid=$!
    frames
    is_running || fail "$* has ended"
    window=$(xdotool search --onlyvisible --name '.' | tail -1)
    xdotool windowmove "$window" 0 0 windowfocus "$window"
    frames
}

# Dear ImGui 1.86 looks at the keys and the mouse once a frame, so each change gets its own frames.
send() { xdotool "$@"; frames 2; }
point() { send mousemove "$1" "$2"; }
# click X Y [BUTTON]
click() { point "$1" "$2"; send mousedown "${3:-1}"; send mouseup "${3:-1}"; frames 1; }
key() { send keydown "$1"; send keyup "$1"; }
write() { send type --delay 0 "$1"; }
# drag X Y X Y
drag() {
    point "$1" "$2"
    send mousedown 1
    point $((($1 + $3) / 2)) $((($2 + $4) / 2))
    point "$3" "$4"
    send mouseup 1
}
title() { xdotool getwindowname "$window"; }
shoot() { frames 2; xwd -silent -root | xwdtopnm 2>/dev/null | pnmtopng 2>/dev/null >"$shots/$1.png"; }
