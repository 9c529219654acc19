// The host's allocator gets every allocation, and the library knows how much it holds.
#include "guards.h"

// It stands before each block.
typedef struct Header {
    void *start;
    size_t size, alignment;
} Header;

typedef struct Heap {
    size_t in_use, budget;
} Heap;

static void *allocate(void *user, size_t size, size_t alignment) {
    Heap *heap = user;
    CHECK(size > 0 && (alignment & (alignment - 1)) == 0);
    if (size > heap->budget - heap->in_use) return NULL;
    char *start = malloc(size + sizeof(Header) + alignment);
    CHECK(start);
    char *memory = start + sizeof(Header) + alignment - (uintptr_t)(start + sizeof(Header)) % alignment;
    memcpy(memory - sizeof(Header), &(Header){start, size, alignment}, sizeof(Header));
    heap->in_use += size;
    return memory;
}

static void deallocate(void *user, void *memory, size_t size, size_t alignment) {
    Header header;
    memcpy(&header, (char *)memory - sizeof header, sizeof header);
    CHECK(header.size == size && header.alignment == alignment);
    ((Heap *)user)->in_use -= size;
    free(header.start);
}

int main(void) {
    static Heap heap = {0, 256 << 20};
    pf_allocator allocator = PF_INIT(pf_allocator);
    allocator.user = &heap, allocator.allocate = allocate;
    CHECK(pf_memory_in_use() == 0);
    FAILS(pf_allocator_set(&allocator), PF_ERROR_INVALID_ARGUMENT, "needs both");
    allocator.deallocate = deallocate;
    OK(pf_allocator_set(&allocator));
    FAILS(pf_allocator_set(&allocator), PF_ERROR_BUSY, "before any other call");

    Guards cast = open_guards();
    size_t before = heap.in_use;
    // So many that the system's allocator would be passed over for whole pages.
    OK(pf_prefab_instantiate(cast.guard, cast.scene, 0, NULL, 20000, NULL));
    CHECK(heap.in_use > before + 20000 * 5 * sizeof(pf_transform) && pf_memory_in_use() == heap.in_use);

    size_t roots;
    FAILS(pf_prefab_instantiate(cast.guard, cast.scene, 0, NULL, 750000, NULL), PF_ERROR_LIMIT, "out of memory");
    OK(pf_object_children(cast.scene, 0, NULL, 0, &roots));
    CHECK(roots == 20000);
    close_guards(cast);
    CHECK(heap.in_use < before && pf_memory_in_use() == heap.in_use);
    return 0;
}
