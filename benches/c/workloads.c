// Our side of each workload: `workloads NAME SCALE`, in a scratch folder. It prints a "row figure" line for each
// measurement, and checks the results after the clock has stopped.
#define _POSIX_C_SOURCE 200809L

#include <pthread.h>
#include <stdatomic.h>

#include "crowd.h"

static void run_crowd(size_t scale) {
    Crowd crowd = prepare_crowd(OBJECTS, INSTANCES * scale);
    size_t total = crowd.instances * OBJECTS;
    double before = resident_bytes(), cold = spawn(&crowd), after = resident_bytes();
    CHECK(count_objects(&crowd) == total);
    check_crowd(&crowd, untouched);

    double start = now_ns();
    for (size_t i = 0; i < crowd.instances; i++) OK(pf_object_destroy(crowd.scene, crowd.roots[i]));
    double destroy = ms_since(start);
    CHECK(count_objects(&crowd) == 0);

    report("spawn_warm", spawn(&crowd));
    CHECK(count_objects(&crowd) == total);
    check_crowd(&crowd, untouched);
    report("spawn_cold", cold);
    report("memory", (after - before) / (double)total);
    report("destroy", destroy);
}

static void run_small(size_t scale) {
    Crowd crowd = prepare_crowd(1, OBJECTS * INSTANCES * scale);
    report("spawn_small", spawn(&crowd));
    check_crowd(&crowd, untouched);
}

static void *spawn_on_thread(void *crowd) {
    spawn(crowd);
    return NULL;
}

static void run_threads(size_t scale) {
    Crowd first = prepare_crowd(OBJECTS, INSTANCES * scale), second = first;
    second.roots = touched(second.instances, sizeof(pf_object));
    OK(pf_collection_create(second.cache, &second.scene));
    pthread_t thread;
    double start = now_ns();
    CHECK(pthread_create(&thread, NULL, spawn_on_thread, &second) == 0);
    spawn(&first);
    CHECK(pthread_join(thread, NULL) == 0);
    report("spawn_two_threads", (now_ns() - start) / (double)(2 * first.instances * OBJECTS));
    check_crowd(&first, untouched);
    check_crowd(&second, untouched);
}

// The edits reach the last object, a leaf. Every tenth instance overrides its speed.
enum { EDITED = OBJECTS - 1, OVERRIDE_EVERY = 10 };
static const int32_t EDITED_HP = 777;
static const float OVERRIDDEN_SPEED = -4;

static pf_object edited_object(const Crowd *crowd, const pf_collection *in, pf_object root) {
    pf_object objects[OBJECTS];
    list_objects(crowd, in, root, objects);
    return objects[EDITED];
}

static void edited(const Crowd *crowd, pf_component component, size_t instance, size_t index, Stats expected) {
    if (index == EDITED) expected.hp = EDITED_HP;
    if (index == EDITED && instance % OVERRIDE_EVERY == 0) expected.speed = OVERRIDDEN_SPEED;
    check_same(crowd, component, expected);
}

static void check_edited_crowd(const Crowd *crowd) {
    CHECK(count_objects(crowd) == crowd->instances * (OBJECTS + 1));
    check_crowd(crowd, edited);
    for (size_t i = 0; i < crowd->instances; i++) {
        pf_object hat = 0;
        OK(pf_object_children(crowd->scene, edited_object(crowd, crowd->scene, crowd->roots[i]), &hat, 1, NULL));
        check_name(crowd->scene, hat, "Hat");
    }
}

// To memory, so that the disk is not what is timed. Returns the milliseconds.
static double save(const pf_collection *collection, uint32_t form, const char *path) {
    pf_buffer *buffer;
    double start = now_ns();
    OK(pf_collection_save_memory(collection, form, &buffer, NULL));
    double elapsed = ms_since(start);
    FILE *file = fopen(path, "wb");
    CHECK(file && fwrite(pf_buffer_data(buffer), pf_buffer_size(buffer), 1, file) == 1 && fclose(file) == 0);
    pf_buffer_free(buffer);
    return elapsed;
}

// It also writes the files that the two load workloads read.
static void run_edit(size_t scale) {
    Crowd crowd = prepare_crowd(OBJECTS, INSTANCES * scale);
    spawn(&crowd);
    for (size_t i = 0; i < crowd.instances; i += OVERRIDE_EVERY) {
        pf_component stats = component_of(crowd.scene, edited_object(&crowd, crowd.scene, crowd.roots[i]));
        OK(pf_field_set(crowd.scene, stats, "speed", "f32", &OVERRIDDEN_SPEED, sizeof OVERRIDDEN_SPEED));
    }
    const pf_collection *inside = pf_prefab_collection(crowd.prefab);
    pf_object root;
    OK(pf_prefab_root(crowd.prefab, &root));
    pf_object object = edited_object(&crowd, inside, root);
    pf_component stats = component_of(inside, object);

    double start = now_ns();
    OK(pf_field_set(inside, stats, "hp", "i32", &EDITED_HP, sizeof EDITED_HP));
    report("edit_field", ms_since(start));
    check_crowd(&crowd, edited);

    start = now_ns();
    OK(pf_object_create(inside, object, "Hat", NULL));
    report("add_child", ms_since(start));
    check_edited_crowd(&crowd);

    report("save_text", save(inside, PF_SAVE_TEXT, "text.prefab") + save(crowd.scene, PF_SAVE_TEXT, "text.scene"));
    save(inside, PF_SAVE_BINARY, "binary.prefab");
    save(crowd.scene, PF_SAVE_BINARY, "binary.scene");
}

static void load(size_t scale, const char *row, const char *prefab_path, const char *scene_path) {
    Crowd crowd = open_project(OBJECTS, INSTANCES * scale);
    double start = now_ns();
    OK(pf_prefab_load(crowd.cache, prefab_path, &crowd.prefab, NULL));
    OK(pf_collection_load(crowd.cache, scene_path, &crowd.scene, NULL));
    report(row, ms_since(start));
    OK(pf_object_children(crowd.scene, 0, crowd.roots, crowd.instances, NULL));
    check_edited_crowd(&crowd);
}

static void run_load(size_t scale) { load(scale, "load", "binary.prefab", "binary.scene"); }
static void run_load_text(size_t scale) { load(scale, "load_text", "text.prefab", "text.scene"); }

static void run_lookup(size_t scale) {
    Crowd crowd = prepare_crowd(OBJECTS, INSTANCES * scale);
    spawn(&crowd);
    size_t total = crowd.instances * OBJECTS;
    pf_object *objects = touched(total, sizeof *objects), *found = touched(total, sizeof *found);
    pf_uuid *ids = touched(total, sizeof *ids);
    OK(pf_collection_objects(crowd.scene, 0, objects, total, NULL));
    // A prime stride visits them all, in an order that defeats the processor's caches.
    const size_t stride = 7919;
    for (size_t i = 0; i < total; i++) OK(pf_handle_id(crowd.scene, objects[(i + 1) * stride % total], &ids[i]));

    double start = now_ns();
    OK(pf_collection_find_id(crowd.scene, ids[0], &found[0]));
    report("lookup_first", ms_since(start));
    start = now_ns();
    for (size_t i = 1; i < total; i++) OK(pf_collection_find_id(crowd.scene, ids[i], &found[i]));
    report("lookup_later", (now_ns() - start) / (double)(total - 1));
    for (size_t i = 0; i < total; i++) CHECK(found[i] == objects[(i + 1) * stride % total]);
}

// Checks a subtree in the depth-first order of pf_collection_world, and returns what follows it.
static const pf_placed *check_placed(const pf_placed *placed, const pf_object *objects, size_t index, float x,
                                     float y) {
    // Every local translation is now (index, 2, 2).
    x += (float)index;
    y += 2;
    CHECK(placed->object == objects[index] && placed->shown);
    const pf_matrix expected = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, y, 1}};
    for (size_t i = 0; i < 16; i++) CHECK(placed->world.m[i] == expected.m[i]);
    placed++;
    for (size_t child = index * BRANCHING + 1; child < OBJECTS && parent_of(child) == index; child++)
        placed = check_placed(placed, objects, child, x, y);
    return placed;
}

static void run_views(size_t scale) {
    Crowd crowd = prepare_crowd(OBJECTS, INSTANCES * scale);
    spawn(&crowd);
    size_t total = crowd.instances * OBJECTS, count;
    pf_placed *placed = touched(total, sizeof *placed);
    pf_view *view;

    double start = now_ns();
    pf_run *runs = open_runs(&crowd, "pf.Transform", sizeof(pf_transform), &view, &count);
    for (size_t run = 0; run < count; run++) {
        pf_transform *transforms = runs[run].data;
        for (size_t i = 0; i < runs[run].count; i++) transforms[i].translation[1] += 1;
    }
    free(runs);
    pf_view_free(view);
    report("write_transforms", (now_ns() - start) / (double)total);

    start = now_ns();
    OK(pf_collection_world(crowd.scene, 0, placed, sizeof(pf_placed), total, &count));
    report("world_matrices", (now_ns() - start) / (double)total);
    CHECK(count == total);
    for (size_t i = 0; i < crowd.instances; i++) {
        pf_object objects[OBJECTS];
        list_objects(&crowd, crowd.scene, crowd.roots[i], objects);
        check_placed(placed + i * OBJECTS, objects, 0, 0, 0);
    }
}

// Stats with its fields reordered, hp and speed widened, and armor added.
typedef struct NewStats {
    pf_handle target;
    double speed;
    int64_t hp;
    uint32_t team;
    float velocity[3];
    int64_t armor;
} NewStats;

enum { ARMOR = 5, WOUND = 1000 };

static double redefine(const Crowd *crowd) {
    const NewStats defaults = {.armor = ARMOR};
    const pf_field_def fields[] = {PF_FIELD(NewStats, target, "ref"),      PF_FIELD(NewStats, speed, "f64"),
                                   PF_FIELD(NewStats, hp, "i64"),          PF_FIELD(NewStats, team, "u32"),
                                   PF_FIELD(NewStats, velocity, "f32[3]"), PF_FIELD(NewStats, armor, "i64")};
    pf_type_def def = PF_STRUCT(NewStats, fields, &defaults);
    def.name = "Stats";
    double start = now_ns();
    OK(pf_types_redefine(crowd->types, &def, 1, NULL));
    return ms_since(start);
}

static void converted(const Crowd *crowd, pf_component component, size_t instance, size_t index, Stats old) {
    (void)instance, (void)index;
    NewStats stats, expected = {old.target, old.speed, old.hp, old.team, {0}, ARMOR};
    memcpy(expected.velocity, old.velocity, sizeof old.velocity);
    OK(pf_component_get(crowd->scene, component, "Stats", &stats, sizeof stats));
    CHECK(memcmp(&stats, &expected, sizeof stats) == 0);
}

static void wounded(const Crowd *crowd, pf_component component, size_t instance, size_t index, Stats old) {
    old.hp -= WOUND;
    converted(crowd, component, instance, index, old);
}

static void run_reinstance(size_t scale) {
    Crowd crowd = prepare_crowd(OBJECTS, INSTANCES * scale);
    spawn(&crowd);
    report("reinstance", redefine(&crowd));
    check_crowd(&crowd, converted);
}

static void run_reinstance_written(size_t scale) {
    Crowd crowd = prepare_crowd(OBJECTS, INSTANCES * scale);
    spawn(&crowd);
    pf_view *view;
    size_t count;
    pf_run *runs = open_runs(&crowd, "Stats", sizeof(Stats), &view, &count);
    for (size_t run = 0; run < count; run++)
        for (size_t i = 0; i < runs[run].count; i++) ((Stats *)runs[run].data)[i].hp -= WOUND;
    pf_view_free(view);
    report("reinstance_written", redefine(&crowd));
    check_crowd(&crowd, wounded);
}

// src/model.rs writes the file.
static void run_gltf(size_t scale) {
    FILE *file = fopen("nodes.gltf", "rb");
    CHECK(file && fseek(file, 0, SEEK_END) == 0);
    size_t size = (size_t)ftell(file), total = OBJECTS * INSTANCES * scale;
    char *bytes = touched(size, 1), name[32];
    rewind(file);
    CHECK(fread(bytes, size, 1, file) == 1);

    pf_document *document;
    double start = now_ns();
    OK(pf_document_load_memory(bytes, size, NULL, &document, NULL));
    report("gltf", ms_since(start));

    CHECK(pf_document_count(document, PF_PART_NODE) == total);
    size_t next_child = 1;
    for (uint32_t i = 0; i < total; i++) {
        pf_node node = PF_INIT(pf_node);
        const pf_transform expected = {{(float)i, 1.5f, -2.25f}, {0, 0.6f, 0, 0.8f}, {2, 2, 2}};
        OK(pf_document_node(document, i, &node));
        OK(pf_document_text(document, PF_PART_NODE, i, PF_TEXT_NAME, name, sizeof name, NULL));
        CHECK(strcmp(name, name_of(i)) == 0 && memcmp(&node.transform, &expected, sizeof expected) == 0);
        for (size_t child = 0; child < node.child_count; child++, next_child++)
            CHECK(node.children[child] == next_child && parent_of(next_child) == i);
    }
    CHECK(next_child == total);
}

// A thread that reads one object again and again, as a game does while another thread loads.
typedef struct Reader {
    pthread_t thread;
    pf_collection *scene;
    pf_object object;
    atomic_bool is_reading;
    double start, longest;
} Reader;

static void *keep_reading(void *argument) {
    Reader *reader = argument;
    for (reader->is_reading = 1; reader->is_reading;) {
        pf_transform transform;
        double start = now_ns();
        OK(pf_object_transform(reader->scene, reader->object, &transform));
        double waited = now_ns() - start;
        if (waited > reader->longest) reader->longest = waited;
    }
    return NULL;
}

static void start_reading(Reader *reader, const pf_cache *cache) {
    OK(pf_collection_create(cache, &reader->scene));
    OK(pf_object_create(reader->scene, 0, "Player", &reader->object));
    CHECK(pthread_create(&reader->thread, NULL, keep_reading, reader) == 0);
    while (!reader->is_reading) continue;
    reader->start = now_ns();
}

static void report_longest_wait(Reader *reader, const char *row) {
    double elapsed = now_ns() - reader->start;
    reader->is_reading = 0;
    CHECK(pthread_join(reader->thread, NULL) == 0);
    report(row, 100 * reader->longest / elapsed);
}

static void run_load_stall(size_t scale) {
    Crowd crowd = prepare_crowd(2, OBJECTS * INSTANCES * scale / 2);
    Reader reader = {0};
    pf_buffer *file;
    spawn(&crowd);
    OK(pf_collection_save_memory(crowd.scene, PF_SAVE_BINARY, &file, NULL));
    pf_collection_free(crowd.scene);
    start_reading(&reader, crowd.cache);
    OK(pf_collection_load_memory(crowd.cache, pf_buffer_data(file), pf_buffer_size(file), &crowd.scene, NULL));
    report_longest_wait(&reader, "load_stall");
    CHECK(count_objects(&crowd) == 2 * crowd.instances);
}

// A model of loose nodes, all at one height.
static pf_document *model_at(int height, size_t nodes) {
    char *text = touched(nodes + 1, 64), *end = text;
    pf_document *document;
    end += sprintf(end, "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [");
    for (size_t i = 0; i < nodes; i++) {
        const char *after = i + 1 < nodes ? "," : "]}";
        end += sprintf(end, "{\"name\": \"%s\", \"translation\": [0, %d, 0]}%s", name_of(i), height, after);
    }
    OK(pf_document_load_memory(text, (size_t)(end - text), NULL, &document, NULL));
    free(text);
    return document;
}

static void run_reimport_stall(size_t scale) {
    Crowd crowd = open_project(0, 1);
    Reader reader = {0};
    pf_document *exported = model_at(2, 10000 * scale);
    pf_object node;
    pf_transform transform;
    OK(pf_prefab_import(crowd.cache, model_at(1, 10000 * scale), PF_NO_INDEX, "Model:Town", &crowd.prefab, NULL));
    OK(pf_collection_find_name(pf_prefab_collection(crowd.prefab), 0, name_of(7), &node));
    start_reading(&reader, crowd.cache);
    OK(pf_prefab_reimport(crowd.prefab, exported, PF_NO_INDEX, NULL, NULL));
    report_longest_wait(&reader, "reimport_stall");
    OK(pf_object_transform(pf_prefab_collection(crowd.prefab), node, &transform));
    CHECK(transform.translation[1] == 2);
}

static const Workload WORKLOADS[] = {
    {"crowd", run_crowd},
    {"small", run_small},
    {"threads", run_threads},
    {"edit", run_edit},
    {"load", run_load},
    {"load_text", run_load_text},
    {"lookup", run_lookup},
    {"views", run_views},
    {"reinstance", run_reinstance},
    {"reinstance_written", run_reinstance_written},
    {"gltf", run_gltf},
    {"load_stall", run_load_stall},
    {"reimport_stall", run_reimport_stall},
};

int main(int argc, char **argv) {
    return run_named(WORKLOADS, sizeof WORKLOADS / sizeof WORKLOADS[0], argc, argv);
}
