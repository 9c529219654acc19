// What only Windows has: files that another program holds open, and paths that begin with \\?\.
#include "golden.h"
#include "guards.h"

#ifndef _WIN32
int main(void) { skip("it is about Windows"); }
#else
#include <windows.h>

#include "folders.h"

static HANDLE open_as_a_scanner_does(const char *path) {
    HANDLE file = CreateFileA(path, GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
    CHECK(file != INVALID_HANDLE_VALUE);
    return file;
}

static DWORD WINAPI close_soon(void *file) {
    Sleep(100);
    return !CloseHandle(file);
}

static void a_save_waits_for_a_scanner_but_not_for_ever(Guards cast) {
    OK(pf_collection_save(cast.scene, "level.scene", 0, NULL));
    create(cast.scene, 0, "First");
    HANDLE scanner = CreateThread(NULL, 0, close_soon, open_as_a_scanner_does("level.scene"), 0, NULL);
    OK(pf_collection_save(cast.scene, NULL, 0, NULL));
    CHECK(WaitForSingleObject(scanner, INFINITE) == WAIT_OBJECT_0);

    create(cast.scene, 0, "Second");
    HANDLE file = open_as_a_scanner_does("level.scene");
    FAILS(pf_collection_save(cast.scene, NULL, 0, NULL), PF_ERROR_IO, "\\level.scene\"");
    CHECK(!strstr(pf_last_error(), "\\\\") && is_unsaved(cast.scene) && CloseHandle(file));
    Bytes kept = read_file("level.scene");
    CHECK(strstr((char *)kept.data, "First") && !strstr((char *)kept.data, "Second"));
    free(kept.data);
    WIN32_FIND_DATAA litter;
    CHECK(FindFirstFileA(".prefabric*", &litter) == INVALID_HANDLE_VALUE);
}

static void a_prefab_names_its_model_as_on_any_system(Guards cast) {
    char folder[MAX_PATH], verbatim[2 * MAX_PATH];
    pf_document *document;
    pf_prefab *crate;
    CHECK(!make_folder("art") && GetCurrentDirectoryA(sizeof folder, folder));
    write_text("art/crate.gltf", "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"name\": \"Lid\"}]}");
    snprintf(verbatim, sizeof verbatim, "\\\\?\\%s\\art\\crate.gltf", folder);
    OK(pf_document_load(verbatim, NULL, &document, NULL));
    OK(pf_prefab_import(cast.world.cache, document, PF_NO_INDEX, "Model:Crate", &crate, NULL));
    OK(pf_collection_save(inside(crate), NULL, 0, NULL));
    Bytes file = read_file("Model/Crate.prefab");
    CHECK(strstr((char *)file.data, "\"../art/crate.gltf\""));
    free(file.data);

    // The runner works on drive Z, so this file can only name the model in full.
    OK(pf_collection_save(inside(crate), "C:\\crate.prefab", PF_SAVE_COPY, NULL));
    file = read_file("C:\\crate.prefab");
    CHECK(strstr((char *)file.data, "\"Z:/") && !strchr((char *)file.data, '\\') && remove("C:\\crate.prefab") == 0);
    free(file.data), pf_prefab_free(crate), pf_document_free(document);
}

int main(void) {
    Guards cast = open_guards();
    a_save_waits_for_a_scanner_but_not_for_ever(cast);
    a_prefab_names_its_model_as_on_any_system(cast);
    close_guards(cast);
    return 0;
}
#endif
