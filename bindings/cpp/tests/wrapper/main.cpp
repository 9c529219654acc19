// Usage: wrapper FOLDER runs every test below that folder. With no argument it makes a call that fails, unattended.
#include <atomic>

#include "../check.hpp"

// Every test runs on it.
struct Heap {
    std::atomic<size_t> in_use{0};

    void *allocate(size_t size, size_t alignment) {
        return in_use += size, ::operator new(size, std::align_val_t(alignment));
    }
    void deallocate(void *memory, size_t size, size_t alignment) {
        in_use -= size, ::operator delete(memory, std::align_val_t(alignment));
    }
};
static Heap heap;

TEST(the_hosts_allocator_has_all_the_memory) {
    const Project p;
    CHECK(heap.in_use > 0 && pf::memory_in_use() == heap.in_use);
    CHECK_FAILS(PF_ERROR_BUSY, pf::set_allocator(heap));
}

int main(int argc, char **argv) {
    pf::set_allocator(heap);
    if (argc != 2) return pf::Uuid::parse("not a UUID") ? 3 : 4;
    const std::filesystem::path top = std::filesystem::absolute(argv[1]);
    for (auto [name, test] : tests) {
        std::filesystem::create_directories(top / name);
        std::filesystem::current_path(top / name);
        if (auto error = pf::attempt(test)) check_failed(name, 0, "a call failed:", error->what());
    }
    std::printf("%zu tests passed\n", tests.size());
    return tests.empty();
}
