// Usage: wrapper FOLDER runs every test below that folder. With no argument it makes a call that fails, unattended.
#include "../check.hpp"

int main(int argc, char **argv) {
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
