// A save that fails halfway, as on a full disk, leaves the old file whole and nothing beside it.
#define _XOPEN_SOURCE 700
#include "games.h"

#ifndef HAS_PROCESSES
int main(void) { skip("it needs setrlimit"); }
#else
#include <dirent.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

static World editor, game;
static pf_prefab *prefab;

static pf_status save_scene(const char *path) { return pf_collection_save(editor.scene, path, 0, NULL); }
static pf_status save_binary(const char *path) { return pf_collection_save(editor.scene, path, PF_SAVE_BINARY, NULL); }
static pf_status save_prefab(const char *path) { return pf_collection_save(inside(prefab), path, 0, NULL); }
static pf_status save_types(const char *path) { return pf_types_save(editor.types, path); }
static pf_status save_pack(const char *path) { return pf_pack_save(editor.cache, path, NULL); }
static pf_status save_game(const char *path) { return pf_game_save(game.scene, path, 0, NULL); }
static pf_status save_all(const char *path) { return (void)path, pf_cache_save_all(editor.cache, 0, NULL); }

static size_t files_here(void) {
    DIR *folder = opendir(".");
    size_t count = 0;
    while (readdir(folder)) count++;
    closedir(folder);
    return count;
}

// While the save runs, this process can write only the first bytes of any file.
static pf_status on_a_full_disk(pf_status (*save)(const char *), const char *path) {
    struct rlimit usual, tiny;
    CHECK(getrlimit(RLIMIT_FSIZE, &usual) == 0);
    tiny = usual;
    tiny.rlim_cur = 16;
    CHECK(setrlimit(RLIMIT_FSIZE, &tiny) == 0);
    pf_status status = save(path);
    CHECK(setrlimit(RLIMIT_FSIZE, &usual) == 0);
    return status;
}

static void fails_and_then_succeeds(pf_status (*save)(const char *), const char *path) {
    static char old[65536];
    size_t old_size, size, files = files_here();
    const char *content = content_of(path, &old_size);
    memcpy(old, content, old_size);

    FAILS(on_a_full_disk(save, path), PF_ERROR_IO, path);
    CHECK(chmod(path, 0444) == 0);
    FAILS(save(path), PF_ERROR_IO, "read-only");
    content = content_of(path, &size);
    CHECK(size == old_size && memcmp(content, old, size) == 0 && files_here() == files);

    CHECK(chmod(path, 0644) == 0);
    OK(save(path));
    content = content_of(path, &size);
    CHECK(size != old_size || memcmp(content, old, size) != 0);
}

int main(void) {
    signal(SIGXFSZ, SIG_IGN);
    editor = open_world(NULL);
    game = open_world(NULL);
    OK(pf_game_start(game.scene, NULL));
    prefab = make_prefab(editor.scene, with_stats(editor.scene, 0, "Guard"), "Actor:Guard");
    OK(save_prefab("guard.prefab"));
    OK(save_scene("level.scene"));
    OK(save_game("slot.save"));
    OK(save_pack("game.pack"));
    write_text("game.types", "the old types");

    create(inside(prefab), root_of(prefab), "Hat");
    create(editor.scene, 0, "Rock");
    create(game.scene, 0, "Arrow");
    fails_and_then_succeeds(save_prefab, "guard.prefab");
    fails_and_then_succeeds(save_scene, "level.scene");
    fails_and_then_succeeds(save_binary, "level.scene");
    fails_and_then_succeeds(save_game, "slot.save");
    fails_and_then_succeeds(save_pack, "game.pack");
    fails_and_then_succeeds(save_types, "game.types");

    // It is written in the end only because the failures left the change unsaved.
    create(inside(prefab), root_of(prefab), "Boots");
    fails_and_then_succeeds(save_all, "guard.prefab");

    pf_prefab_free(prefab);
    close_world(game);
    close_world(editor);
    return 0;
}
#endif
