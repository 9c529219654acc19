# The C tests on 64-bit ARM Linux, under QEMU.
source tools/platforms/common.sh
need aarch64-linux-gnu-gcc "gcc-aarch64-linux-gnu libc6-dev-arm64-cross"
need qemu-aarch64 qemu-user
use_oldest_rust

build_with_cmake "$built/arm" -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
    -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc

compile=(aarch64-linux-gnu-gcc)
link=("$built/arm/libprefabric.so.${VERSION%%.*}" -Wl,-rpath,"$built/arm" -lm -pthread)
launch=(qemu-aarch64 -L /usr/aarch64-linux-gnu)
suffix=
test_c_programs
