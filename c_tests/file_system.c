// With the host's file system, a whole project lives in memory and nothing touches the disk.
#include "golden.h"
#include "guards.h"

typedef struct File {
    char path[64];
    Bytes content;
    uint64_t version;
} File;

typedef struct Disk {
    File files[16];
    uint64_t writes, reads;
    pf_status trouble;
} Disk;

static Disk disk;

static File *find_file(const char *path) {
    for (size_t i = 0; i < COUNT(disk.files); i++)
        if (strcmp(disk.files[i].path, path) == 0) return &disk.files[i];
    return NULL;
}

// The rest of a file's path below a folder, or NULL.
static const char *below(const File *file, const char *folder) {
    size_t length = strlen(folder);
    if (strcmp(folder, ".") == 0) return *file->path ? file->path : NULL;
    return strncmp(file->path, folder, length) == 0 && file->path[length] == '/' ? file->path + length + 1 : NULL;
}

static pf_status describe_file(void *user, const char *path, pf_file_info *info) {
    CHECK(user == &disk && info->struct_size == sizeof *info && !strchr(path, '\\') && !strstr(path, ".."));
    const File *file = find_file(path);
    if (file) return info->size = file->content.size, info->version = file->version, PF_OK;
    for (size_t i = 0; i < COUNT(disk.files); i++)
        if (below(&disk.files[i], path)) return info->flags = PF_FILE_FOLDER, PF_OK;
    return PF_ERROR_NOT_FOUND;
}

static pf_status read_whole(void *user, const char *path, pf_sink *sink) {
    const File *file = find_file(path);
    ((Disk *)user)->reads++;
    return file ? pf_sink_write(sink, file->content.data, file->content.size) : PF_ERROR_NOT_FOUND;
}

// A folder is named once for each file below it, which is allowed.
static pf_status list_folder(void *user, const char *folder, pf_sink *sink) {
    if (((Disk *)user)->trouble) return disk.trouble;
    for (size_t i = 0; i < COUNT(disk.files); i++) {
        const char *rest = below(&((Disk *)user)->files[i], folder);
        if (!rest) continue;
        OK(pf_sink_write(sink, rest, strcspn(rest, "/")));
        OK(pf_sink_write(sink, "", 1));
    }
    return PF_OK;
}

static pf_status write_whole(void *user, const char *path, const void *bytes, size_t size) {
    if (((Disk *)user)->trouble) return disk.trouble;
    File *file = find_file(path) ? find_file(path) : find_file("");
    uint8_t *copy = calloc(size + 1, 1);
    CHECK(file && copy && strlen(path) < sizeof file->path);
    memcpy(copy, bytes, size);
    strcpy(file->path, path);
    free(file->content.data);
    file->content = (Bytes){copy, size}, file->version = ++disk.writes;
    return PF_OK;
}

static pf_status remove_file(void *user, const char *path) {
    File *file = find_file(path);
    CHECK(user == &disk && file);
    free(file->content.data);
    memset(file, 0, sizeof *file);
    return PF_OK;
}

static void put(const char *path, const char *text) { OK(write_whole(&disk, path, text, strlen(text))); }

static const pf_file_system HOOKS = {sizeof HOOKS, 0, &disk, describe_file, read_whole, list_folder, write_whole, remove_file};

static void every_kind_of_file_is_saved_and_loaded(Guards cast) {
    set_hp(cast.scene, spawn(cast.guard, cast.scene, 0), 7);
    OK(pf_cache_save_all(cast.world.cache, 0, NULL));
    OK(pf_collection_save(cast.scene, "./levels/../levels/one.scene", 0, NULL));
    OK(pf_types_save(cast.world.types, "project.types"));
    OK(pf_pack_save(cast.world.cache, "game.pack", NULL));
    CHECK(find_file("Actor/Guard.prefab") && find_file("levels/one.scene") && find_file("game.pack"));

    World game = open_world(".");
    pf_collection *level;
    OK(pf_types_load(game.types, "project.types", NULL, NULL));
    OK(pf_collection_load(game.cache, "levels/one.scene", &level, NULL));
    CHECK(looks(level, 0) == looks(cast.scene, 0));
    OK(pf_game_start(level, NULL));
    set_hp(level, at(level, 0, "Guard"), 3);
    OK(pf_game_save(level, "slot.save", 0, NULL));
    set_hp(level, at(level, 0, "Guard"), 4);
    OK(pf_game_load(level, "slot.save", NULL));
    CHECK(stats_of(level, at(level, 0, "Guard")).hp == 3);
    FAILS(pf_game_save(level, "game.pack", 0, NULL), PF_ERROR_CONFLICT, "is a pack");

    // A reload reads only what has a new version.
    set_hp(inside(cast.gun), root_of(cast.gun), 55);
    OK(pf_cache_save_all(cast.world.cache, 0, NULL));
    OK(pf_cache_reload(game.cache, 0, NULL));
    CHECK(stats_of(level, at(level, 0, "Guard/Arm/Gun")).hp == 55);
    uint64_t reads = disk.reads;
    OK(pf_cache_reload(game.cache, 0, NULL));
    CHECK(disk.reads == reads);
    pf_collection_free(level);
    close_world(game);

    OK(pf_prefab_move_file(cast.gun, "Weapon/Gun.prefab"));
    CHECK(find_file("Weapon/Gun.prefab") && !find_file("Item/Gun.prefab"));
}

static void a_model_finds_its_buffer_and_its_prefab_finds_the_model(Guards cast) {
    pf_document *document;
    pf_prefab *crate;
    put("art/crate.gltf", "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"name\": \"Lid\"}],"
                          "\"buffers\": [{\"uri\": \"data/crate.bin\", \"byteLength\": 4}]}");
    put("art/data/crate.bin", "four");
    OK(pf_document_load("art/crate.gltf", NULL, &document, NULL));
    OK(pf_prefab_import(cast.world.cache, document, PF_NO_INDEX, "Model:Crate", &crate, NULL));
    OK(pf_collection_save(inside(crate), NULL, 0, NULL));
    CHECK(strstr((char *)find_file("Model/Crate.prefab")->content.data, "\"../art/crate.gltf\""));

    put("art/crate.gltf", "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"name\": \"Lid\"}, {\"name\": \"Lock\"}]}");
    OK(pf_cache_reload(cast.world.cache, 0, NULL));
    CHECK(strstr(tree(inside(crate), 0), "Lid,Lock"));
    pf_prefab_free(crate), pf_document_free(document);
}

static void failures_name_their_cause(Guards cast) {
    pf_collection *level;
    FAILS(pf_collection_load(cast.world.cache, "absent.scene", &level, NULL), PF_ERROR_NOT_FOUND, "\"absent.scene\"");
    FAILS(pf_collection_load(cast.world.cache, "levels", &level, NULL), PF_ERROR_IO, "not a regular file");
    create(cast.scene, 0, "Unsaved");
    disk.trouble = PF_ERROR_LIMIT;
    FAILS(pf_collection_save(cast.scene, NULL, 0, NULL), PF_ERROR_IO, "the host's `write` gave PF_ERROR_LIMIT");
    CHECK(is_unsaved(cast.scene));
    pf_report *report;
    OK(pf_cache_reload(cast.world.cache, 0, &report));
    CHECK(entry_at(report, 0).kind == PF_ENTRY_FILE_FAILED && strstr(entry_at(report, 0).message, "`list` gave"));
    pf_report_free(report);
    OK(pf_prefab_dependents(cast.gun, PF_DEPENDENTS_READ_FILES, &report));
    CHECK(count_entries(report, PF_ENTRY_WARNING) == 1);
    pf_report_free(report);

    pf_file_system archive = HOOKS;
    archive.write = NULL;
    OK(pf_file_system_set(&archive));
    FAILS(pf_collection_save(cast.scene, NULL, 0, NULL), PF_ERROR_IO, "has no `write`");
    archive.read = NULL;
    FAILS(pf_file_system_set(&archive), PF_ERROR_INVALID_ARGUMENT, "needs both");
}

int main(void) {
    put("readme.txt", "");
    OK(pf_file_system_set(&HOOKS));
    Guards cast = open_guards();
    every_kind_of_file_is_saved_and_loaded(cast);
    a_model_finds_its_buffer_and_its_prefab_finds_the_model(cast);
    failures_name_their_cause(cast);

    OK(pf_file_system_set(NULL));
    for (size_t i = 0; i < COUNT(disk.files); i++) {
        CHECK(!fopen(disk.files[i].path, "rb"));
        free(disk.files[i].content.data);
    }
    OK(pf_types_save(cast.world.types, "project.types"));
    CHECK(remove("project.types") == 0);
    close_guards(cast);
    return 0;
}
