#![no_main]

prefabric_fuzz::target!(fuzz_binary);
