#include "abuse_calls.h"

void fuzz_text(const uint8_t *bytes, size_t size) { abuse_layers(bytes, size); }

void fuzz_binary(const uint8_t *bytes, size_t size) { abuse_binary(bytes, size); }

void fuzz_key(const uint8_t *bytes, size_t size) { abuse_key(bytes, size); }

void fuzz_gltf(const uint8_t *bytes, size_t size) { abuse_gltf(bytes, size); }

void fuzz_calls(const uint8_t *bytes, size_t size) { abuse_calls(bytes, size); }
