// What Microsoft's msvcrt.lib would add to the DLL, so that the tests can link it with MinGW's import libraries.
#include <windows.h>

#define PLACED_IN(name) __attribute__((section(name), used))

// The linker sorts these sections by name, and so puts the DLL's thread-local data and callbacks between the marks.
PLACED_IN(".tls") char _tls_start;
PLACED_IN(".tls$ZZZ") char _tls_end;
PLACED_IN(".CRT$XLA") const PIMAGE_TLS_CALLBACK before_callbacks = NULL;
PLACED_IN(".CRT$XLZ") const PIMAGE_TLS_CALLBACK after_callbacks = NULL;
ULONG _tls_index;
const IMAGE_TLS_DIRECTORY _tls_used = {
    .StartAddressOfRawData = (ULONG_PTR)&_tls_start,
    .EndAddressOfRawData = (ULONG_PTR)&_tls_end,
    .AddressOfIndex = (ULONG_PTR)&_tls_index,
    .AddressOfCallBacks = (ULONG_PTR)(&before_callbacks + 1),
};

int _fltused;

BOOL WINAPI _DllMainCRTStartup(HINSTANCE module, DWORD reason, void *reserved) {
    (void)module, (void)reason, (void)reserved;
    return TRUE;
}

// The stack probe under Microsoft's name, and the type_info table that a panic's exception points at.
__asm__(".text\n"
        ".globl __chkstk\n"
        "__chkstk: jmp ___chkstk_ms\n"
        ".section .rdata,\"dr\"\n"
        ".globl \"??_7type_info@@6B@\"\n"
        "\"??_7type_info@@6B@\": .quad 0\n"
        ".text\n");
