// Gives any bytes to the readers, and uses whatever they accept. Each function returns whether one did.
#ifndef ABUSE_FILES_H
#define ABUSE_FILES_H

#include "abuse.h"

// The golden project of one format.
typedef struct Samples {
    const char *types, *pack, *level, *text_level, *prefabs[5], *keys[4];
} Samples;

#define FORMAT2 "../format2/"
static const Samples samples_of_format[2] = {
    {"project.types", "project.pack", "binary/level.scene", "text/level.scene",
     {"binary/gun.prefab", "binary/guard.prefab", "binary/robot.prefab", "binary/knight.prefab"},
     {"Prop:Gun", "Actor:Guard", "Actor:Knight", "Model:Robot"}},
    {FORMAT2 "project.types", FORMAT2 "project.pack", FORMAT2 "binary/level.scene", FORMAT2 "text/level.scene",
     {FORMAT2 "binary/gun.prefab", FORMAT2 "binary/rifle.prefab", FORMAT2 "binary/guard.prefab",
      FORMAT2 "binary/king.prefab", FORMAT2 "binary/medals.prefab"},
     {"Item:Gun", "Actor:Guard", "Actor:King", "Item:Rifle"}}};

// A file is tried among the golden files of the format that it claims.
static inline const Samples *samples_for(const uint8_t *bytes, size_t size) {
    char head[64] = "";
    if (size > 0) memcpy(head, bytes, size < sizeof head ? size : sizeof head - 1);
    return &samples_of_format[head[8] == 2 || strstr(head, "\"format\": 2")];
}

static inline pf_collection *sample_level(const pf_cache *cache, const Samples *samples) {
    Bytes level = sample(samples->level);
    pf_collection *scene = NULL;
    TRY(pf_collection_load_memory(cache, level.data, level.size, &scene, NULL));
    return scene;
}

static inline void load_samples(const pf_cache *cache, const char *const *names, size_t count) {
    for (size_t i = 0; i < count && names[i]; i++) {
        pf_prefab *prefab = NULL;
        TRY(pf_prefab_load_memory(cache, sample(names[i]).data, sample(names[i]).size, &prefab, NULL));
        pf_prefab_free(prefab);
    }
}

static inline void reimport_sample(const pf_prefab *prefab) {
    pf_document *document;
    OK(pf_document_load_memory(sample("robot.gltf").data, sample("robot.gltf").size, NULL, &document, NULL));
    TRY(pf_prefab_reimport(prefab, document, PF_NO_INDEX, NULL, NULL));
    pf_document_free(document);
}

// The bytes are tried as a types file, a pack, a prefab, a scene, a save game and a clipboard, among the golden files.
static inline int abuse_layers(const uint8_t *bytes, size_t size) {
    const Samples *samples = samples_for(bytes, size);
    pf_types *types;
    pf_prefab *prefab = NULL;
    pf_collection *scene = NULL;
    OK(pf_types_create(&types));
    pf_cache *cache = small_cache(types);
    int accepted = TRY(pf_types_load_memory(types, bytes, size, NULL, NULL));
    accepted = accepted || TRY(pf_pack_load_memory(cache, bytes, size, NULL));
    TRY(pf_types_load_memory(types, sample(samples->types).data, sample(samples->types).size, NULL, NULL));
    accepted |= TRY(pf_prefab_load_memory(cache, bytes, size, &prefab, NULL));
    pf_status as_scene = pf_collection_load_memory(cache, bytes, size, &scene, NULL);
    accepted |= TRY(as_scene);
    // A file that is refused as damaged is refused by the calls below too, so most inputs skip their cost.
    if (accepted || as_scene == PF_ERROR_WRONG_TYPE) {
        load_samples(cache, samples->prefabs, COUNT(samples->prefabs));
        pf_collection *level = sample_level(cache, samples);
        if (level) {
            OK(pf_game_start(level, NULL));
            accepted |= TRY(pf_game_load_memory(level, bytes, size, NULL));
            TRY(pf_object_paste(level, 0, bytes, size, NULL, NULL));
            TRY(pf_objects_paste(level, 0, bytes, size, NULL, NULL));
            Bytes original = sample(samples->text_level);
            if (scene) exercise(types, scene, 0);
            if (scene) TRY(pf_collection_reload_memory(scene, original.data, original.size, 0, NULL));
            if (prefab) TRY(pf_prefab_instantiate(prefab, level, 0, NULL, 1, NULL));
            if (prefab) reimport_sample(prefab);
            exercise(types, level, 0);
        }
        pf_collection_free(level);
    }
    if (prefab) exercise(types, pf_prefab_collection(prefab), 1);
    if (scene) exercise(types, scene, 0);
    pf_prefab_free(prefab), pf_collection_free(scene), pf_cache_free(cache), pf_types_free(types);
    return accepted;
}

// Mends the length and checksum of a binary file first, so that its content is what gets tested.
static inline int abuse_binary(const uint8_t *bytes, size_t size) {
    enum { LENGTH = 12, CHECKSUM = 20, CONTENT = 24 };
    if (size < CONTENT) return abuse_layers(bytes, size);
    uint8_t *sealed = memcpy(malloc(size), bytes, size);
    uint32_t crc = 0xffffffff;
    for (size_t i = CONTENT; i < size; i++) {
        crc ^= bytes[i];
        for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
    }
    for (int i = 0; i < 8; i++) sealed[LENGTH + i] = (uint8_t)((uint64_t)(size - CONTENT) >> 8 * i);
    for (int i = 0; i < 4; i++) sealed[CHECKSUM + i] = (uint8_t)(~crc >> 8 * i);
    int accepted = abuse_layers(sealed, size);
    free(sealed);
    return accepted;
}

// Reads a key in its legacy form and in today's. One that is accepted must come back from its own bytes.
static inline int abuse_key(const uint8_t *bytes, size_t size) {
    pf_key_rules *rules;
    int accepted = 0;
    OK(pf_key_rules_create(4, 2, &rules));
    OK(pf_key_rules_rename_type(rules, 3, "Weapon", "Prop"));
    OK(pf_key_rules_rename_key(rules, 4, "Prop:Gun", "Prop:Pistol"));
    for (uint32_t version = 1; version <= 5; version++) {
        char key[256], again[256], written[272];
        size_t length, used;
        if (!TRY(pf_key_rules_read(rules, version, bytes, size, key, sizeof key, &length, &used))) continue;
        CHECK(used <= size && version <= 4);
        accepted = 1;
        if (length >= sizeof key) continue;
        OK(pf_key_to_bytes(key, written, sizeof written, &length));
        OK(pf_key_rules_read(rules, 4, written, length, again, sizeof again, NULL, &used));
        CHECK(used == length && strcmp(key, again) == 0);
    }
    pf_key_rules_free(rules);
    return accepted;
}

static inline void read_geometry(const pf_mesh *mesh) {
    pf_primitive primitive = PF_INIT(pf_primitive);
    pf_stream stream = PF_INIT(pf_stream);
    float floats[64];
    uint32_t indices[64];
    for (uint32_t p = 0; p < 4 && TRY(pf_mesh_primitive(mesh, p, &primitive)); p++) {
        TRY(pf_mesh_read_indices(mesh, p, indices, COUNT(indices), NULL));
        for (uint32_t s = 0; s < 8 && TRY(pf_mesh_stream(mesh, p, s, &stream)); s++)
            TRY(pf_mesh_read_stream(mesh, p, stream.name, stream.morph_target, floats, COUNT(floats), NULL));
    }
}

static inline int abuse_gltf(const uint8_t *bytes, size_t size) {
    pf_limits limits = PF_INIT(pf_limits);
    pf_document_options options = PF_INIT(pf_document_options);
    pf_document *document;
    limits.file_bytes = 1 << 20, limits.objects = 400, options.limits = &limits;
    if (!TRY(pf_document_load_memory(bytes, size, &options, &document, NULL))) return 0;
    pf_mesh *mesh;
    for (uint32_t i = 0; i < 8 && TRY(pf_document_mesh(document, i, &mesh)); i++)
        read_geometry(mesh), pf_mesh_free(mesh);
    TRY(pf_document_read_image(document, 0, NULL, 0, NULL));
    TRY(pf_document_read_instance_stream(document, 0, "TRANSLATION", NULL, 0, NULL));

    pf_types *types;
    pf_collection *scene;
    pf_prefab *prefab = NULL;
    pf_object root;
    OK(pf_types_create(&types));
    pf_cache *cache = small_cache(types);
    OK(pf_collection_create(cache, &scene));
    if (TRY(pf_prefab_import(cache, document, PF_NO_INDEX, "Model:Any", &prefab, NULL)) &&
        TRY(pf_prefab_instantiate(prefab, scene, 0, NULL, 1, &root))) {
        pf_matrix matrices[4];
        pf_component pose = 0;
        for (uint32_t clip = 0; clip < 4; clip++) TRY(pf_document_animate(document, clip, 0.5f, scene, root));
        OK(pf_object_components(scene, root, "pf.Pose", &pose, 1, NULL));
        TRY(pf_component_joint_matrices(scene, pose, matrices, COUNT(matrices), NULL));
        reimport_sample(prefab);
        TRY(pf_prefab_reimport(prefab, document, PF_NO_INDEX, NULL, NULL));
        exercise(types, pf_prefab_collection(prefab), 1);
    }
    pf_prefab_free(prefab), pf_collection_free(scene), pf_cache_free(cache), pf_types_free(types);
    pf_document_free(document);
    return 1;
}

#endif
