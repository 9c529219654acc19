// A process that is killed while it saves, and a write that fails partway, leave the old file or the new one, whole.
#define _POSIX_C_SOURCE 200809L
#include "golden.h"
#include "guards.h"

#ifndef HAS_PROCESSES
int main(void) { skip("it needs fork"); }
#else
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static int holds(const char *path, const pf_buffer *content) {
    Bytes file = read_file(path);
    int same = file.size == pf_buffer_size(content) && memcmp(file.data, pf_buffer_data(content), file.size) == 0;
    free(file.data);
    return same;
}

static void save_over(const pf_collection *scene) { OK(pf_collection_save(scene, "level.scene", PF_SAVE_COPY, NULL)); }

static void expect_death(pid_t child, int cause) {
    int status;
    CHECK(child > 0 && waitpid(child, &status, 0) == child && WIFSIGNALED(status) && WTERMSIG(status) == cause);
}

static void cap_file_size(rlim_t bytes) {
    struct rlimit limit;
    CHECK(getrlimit(RLIMIT_FSIZE, &limit) == 0);
    limit.rlim_cur = bytes < limit.rlim_max ? bytes : limit.rlim_max;
    CHECK(setrlimit(RLIMIT_FSIZE, &limit) == 0);
}

static void die(int cause) { kill(getpid(), cause == SIGXFSZ ? SIGKILL : cause); }

int main(void) {
    Guards cast = open_guards();
    pf_collection *other;
    OK(pf_collection_create(cast.world.cache, &other));
    OK(pf_prefab_instantiate(cast.guard, cast.scene, 0, NULL, 5, NULL));
    OK(pf_prefab_instantiate(cast.gun, other, 0, NULL, 50, NULL));
    pf_buffer *old = saved(cast.scene), *new = saved(other);
    save_over(cast.scene);

    // The size cap stops a write at a chosen byte: first by killing the process there, and then with an error.
    for (size_t cut = 0; cut < pf_buffer_size(new); cut += pf_buffer_size(new) / 4 + 1) {
        pid_t child = fork();
        if (child == 0) signal(SIGXFSZ, die), cap_file_size(cut), save_over(other), _exit(0);
        expect_death(child, SIGKILL);
        CHECK(holds("level.scene", old));

        signal(SIGXFSZ, SIG_IGN), cap_file_size(cut);
        pf_status status = pf_collection_save(other, "level.scene", 0, NULL);
        cap_file_size(RLIM_INFINITY);
        FAILS(status, PF_ERROR_IO, "level.scene");
        CHECK(holds("level.scene", old) && is_unsaved(other));
    }

    for (long round = 0; round < 20; round++) {
        pid_t child = fork();
        while (child == 0) save_over(other), save_over(cast.scene);
        nanosleep(&(struct timespec){0, round * 900000}, NULL);
        CHECK(child > 0 && kill(child, SIGKILL) == 0);
        expect_death(child, SIGKILL);
        CHECK(holds("level.scene", old) || holds("level.scene", new));
    }

    // The scratch files that the dead left behind disturb nobody.
    CHECK(equals_fresh_load(cast.world));
    pf_buffer_free(old), pf_buffer_free(new), pf_collection_free(other);
    close_guards(cast);
    return 0;
}
#endif
