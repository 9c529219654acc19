// Reads any bytes as a sequence of calls on the golden project, with handles that may be stale, foreign or made up.
#ifndef ABUSE_CALLS_H
#define ABUSE_CALLS_H

#include "abuse_files.h"

enum { SCENES = 3, PREFABS = 6, REMEMBERED = 16, MOST_CALLS = 60 };

// The last scene belongs to another cache.
typedef struct Session {
    const uint8_t *bytes, *end;
    pf_types *types;
    pf_cache *cache, *other_cache;
    pf_collection *scenes[SCENES];
    pf_prefab *prefabs[PREFABS];
    pf_view *view;
    pf_buffer *file;
    pf_handle remembered[REMEMBERED];
} Session;

static inline uint32_t draw(Session *s, size_t below) {
    return s->bytes < s->end ? (uint32_t)(*s->bytes++ % below) : 0;
}

#define PICK(s, ...) ((const char *[]){__VA_ARGS__})[draw(s, COUNT(((const char *[]){__VA_ARGS__})))]

static inline const pf_collection *any_collection(Session *s) {
    uint32_t index = draw(s, 2 * SCENES + PREFABS);
    return index < PREFABS ? pf_prefab_collection(s->prefabs[index]) : s->scenes[index % 2 ? 0 : index / 2 % SCENES];
}

// Mostly a live thing of this collection; sometimes one from an earlier call, or a number near that.
static inline pf_handle any_handle(Session *s, const pf_collection *in, int component) {
    pf_handle *old = &s->remembered[draw(s, REMEMBERED)], found[256];
    size_t count = 0;
    uint32_t kind = draw(s, 16);
    if (kind < 4) return kind == 0 ? 0 : kind == 1 ? *old ^ (pf_handle)1 << draw(s, 64) : *old;
    if (!TRY(pf_collection_objects(in, 0, found, COUNT(found), &count)) || count == 0) return 0;
    count = count < COUNT(found) ? count : COUNT(found);
    for (size_t start = draw(s, count), i = 0; i < count; i++) {
        *old = found[(start + i) % count];
        pf_component first = 0;
        if (component) OK(pf_object_components(in, *old, kind % 4 ? "Kit" : NULL, &first, 1, NULL));
        if (first || !component) return *old = component ? first : *old;
    }
    return 0;
}

static inline const char *any_path(Session *s) {
    return PICK(s, "", "health", "target", "text", "stuff", "hand", "hand.item", "belt[1].note", "grid[3]", "path",
                "path[0]", "bag", "bag[0]", "bag[1].item", "brain", "brain.item", "extras", "extras.friend",
                "extras[\"a b\"]", "spawns", "body", "hp", "bag[", "\xff", "items[0].count", "route", "size.y",
                "angle", "extras[\"a b\"].price");
}

static inline const char *any_json(Session *s) {
    return PICK(s, "1", "null", "\"Wood\"", "[]", "[[1, 2]]", "[{}, {\"note\": \"n\"}]", "{}", "{\"health\": 5}",
                "1e999", "{\"$kind\": \"Slot\", \"value\": {}}", "{\"$kind\": \"Kit\", \"value\": {\"bag\": [{}]}}",
                "{", "{\"$ref\": \"01234567-89ab-4def-8123-456789abcdef\"}");
}

static inline void keep_prefab(Session *s, pf_prefab *prefab) {
    pf_prefab **place = &s->prefabs[draw(s, PREFABS)];
    if (prefab) pf_prefab_free(*place), *place = prefab;
}

static inline void keep_file(Session *s, pf_buffer *file) {
    if (file) pf_buffer_free(s->file), s->file = file;
}

static inline void edit_structure(Session *s, const pf_collection *in) {
    pf_handle one = any_handle(s, in, 0), other = any_handle(s, in, 0);
    const pf_prefab *prefab = s->prefabs[draw(s, PREFABS)];
    const char *key = PICK(s, "A:a", "A:b", "B:a", "Mod:Road", "Weapon:Gun", "Actor:Guard", "nothing");
    const pf_transform moved = {{(float)draw(s, 4), 0, 0}, {0, 0, 0, 1}, {1, 0, 1}};
    const pf_collection *target = any_collection(s);
    pf_prefab *made = NULL;
    pf_buffer *file = NULL;
    switch (draw(s, 19)) {
    case 0: TRY(pf_object_create(in, one, PICK(s, "a", "Gun", "", "a/b"), NULL)); break;
    case 1: TRY(pf_object_destroy(in, one)); break;
    case 2: TRY(pf_object_move(in, one, other, draw(s, 2) ? 0 : any_handle(s, in, 0))); break;
    case 3: TRY(pf_object_duplicate(in, one, target, any_handle(s, target, 0), NULL)); break;
    case 4: TRY(pf_object_unpack(in, one, draw(s, 3))); break;
    case 5: TRY(pf_prefab_create(in, one, key, &made, NULL)); break;
    case 6: TRY(pf_prefab_instantiate(prefab, in, one, NULL, draw(s, 4), NULL)); break;
    case 7: TRY(pf_override_apply_all(in, one, draw(s, 2) ? NULL : prefab, NULL)); break;
    case 8: TRY(pf_override_revert_all(in, one)); break;
    case 9: TRY(pf_object_replace_prefab(in, one, prefab, NULL)); break;
    case 10: TRY(pf_prefab_duplicate(prefab, key, &made)); break;
    case 11: TRY(pf_prefab_set_key(prefab, key)); break;
    case 12: TRY(pf_object_copy(in, one, &file)); break;
    case 13: TRY(pf_object_paste(in, one, pf_buffer_data(s->file), pf_buffer_size(s->file), NULL, NULL)); break;
    case 14: TRY(pf_object_set_do_not_save(in, one, draw(s, 3))); break;
    case 15: TRY(pf_object_set_transform(in, one, &moved)); break;
    case 16: TRY(pf_object_set_transform_runtime(in, one, &moved)); break;
    case 17: TRY(pf_object_set_name(in, one, key)); break;
    default: TRY(pf_component_add(in, one, PICK(s, "Kit", "Slot", "Stuff", "pf.Pose", "No"), NULL, 0, NULL));
    }
    keep_prefab(s, made), keep_file(s, file);
}

static inline void restructure(Session *s, const pf_collection *in) {
    pf_handle both[2];
    both[0] = any_handle(s, in, 0), both[1] = any_handle(s, in, 0);
    const pf_prefab *prefab = s->prefabs[draw(s, PREFABS)];
    const char *key = PICK(s, "A:a", "A:b", "Mod:a", "Mod:b");
    const pf_collection *target = any_collection(s);
    const pf_matrix sheared = {{1, (float)draw(s, 2), 0, 0, 0, 1, 0, 0, 0, 0, (float)draw(s, 3), 0, 4, 0, 0, 1}};
    pf_make_options options = PF_INIT(pf_make_options);
    pf_prefab *made = NULL;
    pf_buffer *file = NULL;
    switch (draw(s, 11)) {
    case 0: TRY(pf_object_reparent(in, both[0], both[1], 0, draw(s, 5))); break;
    case 1: TRY(pf_object_transfer(in, both[0], target, any_handle(s, target, 0), NULL)); break;
    case 2: TRY(pf_object_set_world(in, both[0], &sheared)); break;
    case 3: TRY(pf_objects_duplicate(in, both, draw(s, 3), target, 0, NULL)); break;
    case 4: TRY(pf_objects_copy(in, both, draw(s, 3), &file)); break;
    case 5: TRY(pf_objects_paste(in, both[0], pf_buffer_data(s->file), pf_buffer_size(s->file), NULL, NULL)); break;
    case 6: TRY(pf_prefab_create_variant(prefab, key, &made)); break;
    case 7: TRY(pf_prefab_create_patch(prefab, key, &made)); break;
    case 8: TRY(pf_prefab_remove_patch(prefab)); break;
    case 9: TRY(pf_prefab_set_base(prefab, s->prefabs[draw(s, PREFABS)], NULL)); break;
    default:
        options.parent = both[0], options.prefab = prefab, options.id.bytes[0] = (uint8_t)draw(s, 3);
        options.parameters_json = PICK(s, NULL, "{}", "{\"might\": 2}", "{\"a\": null}", "[");
        TRY(pf_collection_make(in, &options, NULL));
    }
    keep_prefab(s, made), keep_file(s, file);
}

static inline void edit_the_interface(Session *s, const pf_collection *in) {
    const pf_prefab *prefab = s->prefabs[draw(s, PREFABS)];
    const char *name = PICK(s, "a", "might", "damage", "turn", "muzzle", "");
    const char *path =
        PICK(s, "parameters.a", "parameters.might", "parameters.turn", "parameters", "scale.y", "scale.w");
    pf_handle object = any_handle(s, in, 0), found;
    pf_handle inner = any_handle(s, pf_prefab_collection(prefab), draw(s, 3) != 0);
    pf_status (*change)(const pf_prefab *, const char *, pf_handle, const char *) =
        draw(s, 4) ? pf_prefab_expose : pf_prefab_unexpose;
    pf_exposed exposed[4];
    pf_uuid id;
    char text[64];
    switch (draw(s, 7)) {
    case 0: TRY(change(prefab, name, inner, any_path(s))); break;
    case 1: TRY(change(prefab, name, inner, PICK(s, NULL, "damage", "might"))); break;
    case 2: TRY(pf_prefab_rename_parameter(prefab, name, PICK(s, "a", "might", "turn"))); break;
    case 3: case 4: TRY(pf_field_set_json(in, object, path, any_json(s))); break;
    case 5: TRY(pf_field_remove(in, object, path)); break;
    default:
        TRY(pf_object_exposed(in, object, exposed, sizeof *exposed, COUNT(exposed), NULL));
        TRY(pf_object_find_public(in, object, name, &found));
        TRY(pf_field_get_json(in, object, path, text, sizeof text, NULL));
        TRY(pf_field_reference(in, any_handle(s, in, 1), any_path(s), &id));
    }
}

static inline void edit_values(Session *s, const pf_collection *in) {
    pf_handle component = any_handle(s, in, 1), other = any_handle(s, in, (int)draw(s, 2));
    const char *path = any_path(s);
    pf_provenance provenance = PF_INIT(pf_provenance);
    pf_type_info kit = PF_INIT(pf_type_info);
    uint64_t bytes[64] = {0};
    char text[64];
    OK(pf_types_find(s->types, "Kit", &kit));
    switch (draw(s, 10)) {
    case 0: TRY(pf_field_set_json(in, component, path, any_json(s))); break;
    case 1: TRY(pf_field_set(in, component, path, PICK(s, "ref", "ref", "string", "bag"), &other, sizeof other)); break;
    case 2: TRY(pf_field_insert(in, component, path, draw(s, 3))); break;
    case 3: TRY(pf_field_remove(in, component, path)); break;
    case 4: TRY(pf_field_move(in, component, path, draw(s, 3), draw(s, 3))); break;
    case 5: TRY(pf_component_destroy(in, component)); break;
    case 6: TRY(pf_collection_capture(in, draw(s, 2) ? 0 : other)); break;
    case 7:
        TRY(pf_handle_provenance(in, component, draw(s, 12), path, &provenance));
        TRY(pf_handle_inherited_json(in, component, PF_ATTRIBUTE_FIELD, path, text, sizeof text, NULL));
        break;
    default:
        TRY(pf_component_get(in, other, "Kit", bytes, kit.size));
        if (draw(s, 2)) bytes[draw(s, 1 + kit.size / 8)] = draw(s, 2) ? other : draw(s, 256);
        TRY((draw(s, 2) ? pf_component_set : pf_component_set_runtime)(in, component, "Kit", bytes, kit.size));
    }
}

static inline void settle_an_entry(Session *s, const pf_collection *in) {
    pf_report *report = NULL;
    pf_entry entry = PF_INIT(pf_entry);
    uint32_t action = draw(s, 5);
    if (action < 2) TRY(pf_override_list(in, 0, &report));
    if (action >= 2) TRY(pf_orphan_list(in, &report));
    TRY(pf_report_entry(report, draw(s, 1 + pf_report_count(report)), &entry));
    const pf_prefab *target = draw(s, 2) ? NULL : s->prefabs[draw(s, PREFABS)];
    switch (action) {
    case 0: TRY(pf_override_apply(in, entry.id, entry.attribute, entry.path, target, NULL)); break;
    case 1: TRY(pf_override_revert(in, entry.id, entry.attribute, entry.path)); break;
    case 2: TRY(pf_orphan_prune(in, entry.id, entry.attribute, entry.path)); break;
    case 3: TRY(pf_orphan_prune_all(in, draw(s, 2), NULL)); break;
    default: {
        pf_handle home = any_handle(s, in, (int)draw(s, 2));
        TRY(pf_orphan_reattach(in, entry.id, entry.attribute, entry.path, home, draw(s, 2) ? NULL : any_path(s)));
    }
    }
    pf_report_free(report);
}

static inline void change_a_type(Session *s) {
    const char *names[] = {"item", "note", "stuff", "health", "bag", "target"};
    pf_field_def fields[3];
    uint32_t first = draw(s, COUNT(names));
    for (size_t i = 0; i < COUNT(fields); i++) {
        const char *kind = PICK(s, "ref", "string", "Stuff", "u8", "f64", "list<Slot>", "any", "bag", "Slot[2]", "Kit");
        fields[i] =
            (pf_field_def){sizeof *fields, draw(s, 8) == 1, names[(first + i) % COUNT(names)], kind, 0, 0, NULL};
    }
    pf_rename_def rename = PF_RENAME(names[draw(s, COUNT(names))], fields[0].name, 0);
    pf_type_def def = PF_INIT(pf_type_def);
    def.name = PICK(s, "Slot", "Kit", "PlugIn", "Stuff"), def.fields = fields, def.field_count = 1 + draw(s, 3);
    def.renames = &rename, def.rename_count = draw(s, 2);
    TRY(pf_types_redefine(s->types, &def, 1, NULL));
}

static inline void manage_the_project(Session *s, const pf_collection *in) {
    pf_collection **scene = &s->scenes[draw(s, SCENES - 1)];
    pf_prefab **prefab = &s->prefabs[draw(s, PREFABS)], *made = NULL;
    const void *bytes = pf_buffer_data(s->file);
    size_t size = pf_buffer_size(s->file);
    pf_buffer *file = NULL;
    pf_template *flat = NULL;
    pf_event events[8];
    switch (draw(s, 24)) {
    case 0: TRY(pf_transaction_begin(s->cache, "step")); break;
    case 1: TRY(pf_transaction_commit(s->cache)); break;
    case 2: TRY(pf_transaction_roll_back(s->cache)); break;
    case 3: case 4: case 5: TRY(pf_history_step(s->cache, draw(s, 3) / 2)); break;
    case 6: TRY(pf_history_set_limit(s->cache, (size_t)draw(s, 256) << 10)); break;
    case 7: TRY(pf_events_enable(in, draw(s, 4) != 0)); break;
    case 8: TRY(pf_events_poll(in, events, sizeof *events, draw(s, COUNT(events)), NULL)); break;
    case 9: TRY(pf_collection_save_memory(in, draw(s, 8), &file, NULL)); break;
    case 10: TRY(pf_collection_reload_memory(in, bytes, size, draw(s, 2), NULL)); break;
    case 11: TRY(pf_prefab_load_memory(s->cache, bytes, size, &made, NULL)); break;
    case 12: pf_prefab_free(*prefab), *prefab = NULL; break;
    case 13: TRY(pf_cache_unload_unused(s->cache, draw(s, 2), NULL)); break;
    case 14: TRY(pf_game_start(in, NULL)); break;
    case 15: TRY(pf_game_save_memory(in, draw(s, 3), &file, NULL)); break;
    case 16: TRY(pf_game_load_memory(in, bytes, size, NULL)); break;
    case 17: TRY(pf_template_create(*prefab, &flat, NULL)); break;
    case 18: change_a_type(s); break;
    case 19: reimport_sample(*prefab); break;
    case 20:
        pf_collection_free(*scene), *scene = NULL;
        if (!TRY(pf_collection_load_memory(s->cache, bytes, size, scene, NULL)))
            OK(pf_collection_create(s->cache, scene));
        break;
    case 21: TRY(pf_transaction_propagate(s->cache)); break;
    case 22: TRY(pf_collection_set_undoable(in, draw(s, 3) != 0)); break;
    default:
        pf_view_free(s->view), s->view = NULL;
        if (draw(s, 3) == 1) TRY(pf_view_open(in, "pf.Transform", sizeof(pf_transform), draw(s, 2), &s->view));
    }
    pf_template_free(flat), keep_prefab(s, made), keep_file(s, file);
}

static inline void abuse_calls(const uint8_t *bytes, size_t size) {
    Session session = {.bytes = bytes, .end = bytes + size}, *s = &session;
    const Samples *samples = &samples_of_format[draw(s, 2)];
    OK(pf_types_create(&s->types));
    s->cache = small_cache(s->types), s->other_cache = small_cache(s->types);
    OK(pf_pack_load_memory(s->cache, sample(samples->pack).data, sample(samples->pack).size, NULL));
    for (size_t i = 0; i < COUNT(samples->keys); i++)
        OK(pf_prefab_find(s->cache, NULL, samples->keys[i], &s->prefabs[i], NULL));
    s->scenes[0] = sample_level(s->cache, samples), s->scenes[SCENES - 1] = sample_level(s->other_cache, samples);
    OK(pf_collection_create(s->cache, &s->scenes[1]));
    OK(pf_history_set_limit(s->cache, 1 << 20));

    void (*const groups[])(Session *, const pf_collection *) = {
        edit_structure, edit_structure,  restructure,        edit_the_interface,
        edit_values,    settle_an_entry, manage_the_project, manage_the_project};
    for (int calls = 0; calls < MOST_CALLS && s->bytes < s->end; calls++) {
        const pf_collection *in = any_collection(s);
        groups[draw(s, COUNT(groups))](s, in);
    }

    pf_types *types = s->types;
    pf_cache_free(s->cache), pf_cache_free(s->other_cache), pf_buffer_free(s->file);
    for (size_t i = 0; i < SCENES - 1; i++) exercise(types, s->scenes[i], 0);
    for (size_t i = 0; i < PREFABS; i++)
        if (s->prefabs[i]) exercise(types, pf_prefab_collection(s->prefabs[i]), 1);
    pf_types_free(types);
    for (size_t i = 0; i < SCENES; i++) pf_collection_free(s->scenes[i]);
    for (size_t i = 0; i < PREFABS; i++) pf_prefab_free(s->prefabs[i]);
    pf_view_free(s->view);
}

#endif
