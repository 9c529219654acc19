use prefabric as _;

/// Makes a fuzz target of a function in targets.c.
#[macro_export]
macro_rules! target {
    ($function:ident) => {
        unsafe extern "C" {
            fn $function(bytes: *const u8, size: usize);
        }

        // SAFETY: the function reads `size` bytes.
        libfuzzer_sys::fuzz_target!(|bytes: &[u8]| unsafe { $function(bytes.as_ptr(), bytes.len()) });
    };
}
