// Attributes on fields and types.
#include "retype.h"

static pf_status define_lamp(const pf_types *types, const pf_attributes_def *attributes, size_t count) {
    const pf_field_def fields[] = {FIELD("reach", "f32", NULL), FIELD("tint", "vec3", NULL)};
    pf_type_def lamp = TYPE("Lamp", fields);
    lamp.attributes = attributes, lamp.attribute_count = count;
    return pf_types_redefine(types, &lamp, 1, NULL);
}

static pf_attributes attributes_of(const pf_types *types, const char *field) {
    pf_attributes found = PF_INIT(pf_attributes);
    OK(pf_types_attributes(types, "Lamp", field, &found));
    return found;
}

int main(void) {
    const pf_attributes_def good[] = {
        PF_ATTRIBUTES("reach", "{\"range\": [0, 2.5], \"unit\": \"m\", \"tooltip\": \"How \\\"far\\\"\"}"),
        PF_ATTRIBUTES("tint", "{\"color\": true}"), PF_ATTRIBUTES(NULL, "{\"hidden\": true, \"icon\": [1, 2]}")};
    const pf_attributes_def bad[] = {PF_ATTRIBUTES("reach", "{\"range\": [3, 1]}"), PF_ATTRIBUTES("reach", "[]"),
                                     PF_ATTRIBUTES("raech", "{}")};
    World world = open_world(NULL);
    pf_types *loaded;
    FAILS(define_lamp(world.types, bad, 1), PF_ERROR_INVALID_ARGUMENT, "\"range\" is [3, 1]");
    FAILS(define_lamp(world.types, bad + 1, 1), PF_ERROR_INVALID_ARGUMENT, "JSON object");
    FAILS(define_lamp(world.types, bad + 2, 1), PF_ERROR_NOT_FOUND, "raech");

    OK(define_lamp(world.types, NULL, 0));
    pf_component lamp = holder(world.scene, "Lamp", "Lamp");
    set_json(world.scene, lamp, "reach", "9");
    CHECK(attributes_of(world.types, "reach").flags == 0);
    OK(define_lamp(world.types, good, COUNT(good)));
    SAME_TEXT(json_of(world.scene, lamp, "reach"), "9.0");

    OK(pf_types_save(world.types, "game.types"));
    OK(pf_types_create(&loaded));
    OK(pf_types_load(loaded, "game.types", NULL, NULL));
    pf_attributes reach = attributes_of(loaded, "reach");
    CHECK(reach.flags == PF_HINT_RANGE && reach.least == 0 && reach.most == 2.5);
    SAME_TEXT(reach.unit, "m"), SAME_TEXT(reach.tooltip, "How \"far\"");
    CHECK(attributes_of(loaded, "tint").flags == PF_HINT_COLOR && attributes_of(loaded, NULL).flags == PF_HINT_HIDDEN);
    SAME_TEXT(attributes_of(loaded, NULL).json, "{\"hidden\": true, \"icon\": [1, 2]}");
    FAILS(pf_types_attributes(loaded, "Lamp", "none", &reach), PF_ERROR_NOT_FOUND, "none");
    pf_types_free(loaded), close_world(world);
    return 0;
}
