// The paths in the list of overrides can be read and asked about.
#include "retype.h"

// The path of the one override whose path starts and ends so. It is valid until the next call.
static const char *listed(const pf_collection *in, const char *start, const char *end) {
    static char found[128];
    pf_report *report;
    size_t count = 0;
    OK(pf_override_list(in, 0, &report));
    for (size_t i = 0; i < pf_report_count(report); i++) {
        const char *path = entry_at(report, i).path, *colon = strchr(path, ':');
        if (strncmp(path, start, strlen(start)) || strcmp(colon ? colon : "", end)) continue;
        snprintf(found, sizeof found, "%s", path);
        count++;
    }
    pf_report_free(report);
    CHECK(count == 1);
    return found;
}

// A value of NULL is one that is not found.
static void expect(const pf_collection *in, pf_component pack, const char *path, const char *now, const char *below) {
    pf_provenance provenance = PF_INIT(pf_provenance);
    char text[64];
    OK(pf_handle_provenance(in, pack, PF_ATTRIBUTE_FIELD, path, &provenance));
    CHECK(provenance.flags == PF_PROVENANCE_OVERRIDE && provenance.layer == PF_LAYER_COLLECTION);
    CHECK(pf_field_get_json(in, pack, path, text, sizeof text, NULL) == (now ? PF_OK : PF_ERROR_NOT_FOUND));
    if (now) SAME_TEXT(text, now);
    pf_status status = pf_handle_inherited_json(in, pack, PF_ATTRIBUTE_FIELD, path, text, sizeof text, NULL);
    CHECK(status == (below ? PF_OK : PF_ERROR_NOT_FOUND));
    if (below) SAME_TEXT(text, below);
}

int main(void) {
    const pf_field_def fields[] = {FIELD("items", "list<i32>", NULL), FIELD("props", "bag", NULL)};
    World world = open_world(NULL);
    const pf_collection *in = world.scene;
    redefine(world.types, TYPE("Pack", fields));
    pf_component pack = holder(in, "Guard", "Pack");
    set_json(in, pack, "items", "[1,2,3]");
    FAILS(pf_field_set_json(in, pack, "props.a", "2"), PF_ERROR_NOT_FOUND, "a new entry needs a `$kind`");
    set_json(in, pack, "props.a", "{\"$kind\":\"i32\",\"value\":4}");
    set_json(in, pack, "props[\"b.c:d\"]", "{\"$kind\":\"i32\",\"value\":5}");
    pf_prefab_free(make_prefab(in, at(in, 0, "Guard"), "Actor:Guard"));

    pack = first(in, at(in, 0, "Guard"), "Pack");
    set_json(in, pack, "items[2]", "8");
    OK(pf_field_remove(in, pack, "items[0]"));
    OK(pf_field_insert(in, pack, "items", 0));
    set_json(in, pack, "props.a", "6");
    OK(pf_field_remove(in, pack, "props[\"b.c:d\"]"));

    expect(in, pack, listed(in, "items#", ""), "8", "3");
    expect(in, pack, listed(in, "items#", ":added"), "0", NULL);
    expect(in, pack, listed(in, "items#", ":removed"), NULL, "1");
    expect(in, pack, listed(in, "props", ":a"), "6", "4");
    expect(in, pack, listed(in, "props", ":b.c:d"), NULL, "5");
    FAILS(pf_field_get_json(in, pack, listed(in, "items#", ":removed"), NULL, 0, NULL), PF_ERROR_NOT_FOUND, "was removed");
    pf_provenance provenance = PF_INIT(pf_provenance);
    FAILS(pf_handle_provenance(in, pack, PF_ATTRIBUTE_FIELD, "props:z", &provenance), PF_ERROR_NOT_FOUND, "\"z\"");

    OK(pf_field_move(in, pack, "items", 2, 0));
    expect(in, pack, listed(in, "items#", ":after"), "8", "3");
    close_world(world);
    return 0;
}
