// Overrides of one axis, of one field of an element, and of a whole list; and insertions that keep their place.
#include "prefab_features.h"

typedef struct Shop {
    World world;
    pf_prefab *prefab;
    // The Stock of the prefab, and of its instance.
    pf_component base, placed;
    const pf_collection *inside, *scene;
} Shop;

static Shop open_shop(uint32_t flags) {
    const pf_field_def item[] = {FIELD("count", "i32", NULL), FIELD("price", "i32", NULL)};
    const pf_field_def stock[] = {FIELD("size", "vec3", NULL), FIELD("items", "list<Item>", NULL),
                                  FIELD("numbers", "list<i32>", NULL), FIELD("extras", "bag", NULL)};
    const pf_type_def defs[] = {TYPE("Item", item), TYPE("Stock", stock)};
    pf_cache_options options = PF_INIT(pf_cache_options);
    Shop shop;
    options.flags = flags;
    shop.world = world_with(options), shop.scene = shop.world.scene;
    OK(pf_types_define(shop.world.types, defs, COUNT(defs)));
    shop.placed = holder(shop.scene, "Shop", "Stock");
    set_json(shop.scene, shop.placed, "", "{\"items\": [{\"count\": 1, \"price\": 10}], \"numbers\": [1, 2, 3, 4],"
                                          "\"extras\": {\"a\": {\"$kind\": \"Item\", \"value\": {\"count\": 1}}}}");
    for (const char *name = "A\0B\0C\0D\0"; *name; name += 2) create(shop.scene, at(shop.scene, 0, "Shop"), name);
    shop.prefab = make_prefab(shop.scene, at(shop.scene, 0, "Shop"), "Prop:Shop");
    shop.inside = inside(shop.prefab), shop.base = first(shop.inside, root_of(shop.prefab), "Stock");
    return shop;
}

static void close_shop(Shop shop) {
    pf_buffer *file = saved(shop.scene);
    pf_collection *again = load_scene(shop.world.cache, file);
    CHECK(looks(again, 0) == looks(shop.scene, 0));
    pf_collection_free(again), pf_buffer_free(file), pf_prefab_free(shop.prefab), close_world(shop.world);
}

static void one_axis_overrides_alone_in_any_cache(void) {
    Shop shop = open_shop(0);
    pf_object child = at(shop.scene, 0, "Shop/A");
    UNDOABLE(shop.world.cache, shop.scene, pf_field_set_json(shop.scene, shop.placed, "size.y", "5"));
    set_json(shop.scene, child, "translation.y", "6");
    set_json(shop.inside, shop.base, "size", "[1, 2, 3]");
    set_json(shop.inside, part(shop.prefab, "A"), "translation", "[1, 2, 3]");
    SAME_TEXT(json_of(shop.scene, shop.placed, "size"), "[1.0, 5.0, 3.0]");
    SAME_TEXT(json_of(shop.scene, child, "translation"), "[1.0, 6.0, 3.0]");
    OK(pf_override_apply(shop.scene, id_of(shop.scene, shop.placed), PF_ATTRIBUTE_FIELD, "size.y", NULL, NULL));
    SAME_TEXT(json_of(shop.inside, shop.base, "size"), "[1.0, 5.0, 3.0]");
    OK(pf_override_revert(shop.scene, id_of(shop.scene, child), PF_ATTRIBUTE_TRANSLATION, NULL));
    CHECK(override_count(shop.scene, 0) == 0);
    close_shop(shop);
}

static void one_field_of_an_element_or_entry(uint32_t flags, const char *item) {
    Shop shop = open_shop(flags);
    set_json(shop.scene, shop.placed, "items[0].count", "2");
    set_json(shop.scene, shop.placed, "extras.a.count", "2");
    set_json(shop.inside, shop.base, "items[0].price", "20");
    set_json(shop.inside, shop.base, "extras.a.price", "20");
    SAME_TEXT(json_of(shop.scene, shop.placed, "items[0]"), item);
    SAME_TEXT(json_of(shop.scene, shop.placed, "extras.a.price"), flags ? "20" : "0");
    CHECK(override_count(shop.scene, 0) == 2);
    OK(pf_override_revert(shop.scene, id_of(shop.scene, shop.placed), PF_ATTRIBUTE_FIELD, "items[0].count"));
    SAME_TEXT(json_of(shop.scene, shop.placed, "items[0].count"), "1");
    close_shop(shop);
}

static void such_a_field_follows_a_rename(void) {
    const pf_field_def item[] = {FIELD("amount", "i64", NULL), FIELD("price", "i32", NULL)};
    const pf_rename_def renames[] = {PF_RENAME("count", "amount", 0)};
    Shop shop = open_shop(PF_CACHE_FINE_OVERRIDES);
    set_json(shop.scene, shop.placed, "items[0].count", "2");
    redefine(shop.world.types, RENAMED(TYPE("Item", item), renames));
    SAME_TEXT(json_of(shop.scene, shop.placed, "items[0]"), "{\"amount\": 2, \"price\": 10}");
    OK(pf_field_remove(shop.inside, shop.base, "items[0]"));
    CHECK(orphan_count(shop.scene, PF_ENTRY_ORPHAN_LOST_TARGET) == 1);
    close_shop(shop);
}

static void a_whole_list_and_what_the_prefab_gains(uint32_t flags, const char *list) {
    Shop shop = open_shop(flags);
    set_json(shop.scene, shop.placed, "numbers", "[1, 2]");
    OK(pf_field_insert(shop.inside, shop.base, "numbers", 0));
    SAME_TEXT(json_of(shop.scene, shop.placed, "numbers"), list);
    OK(pf_override_revert(shop.scene, id_of(shop.scene, shop.placed), PF_ATTRIBUTE_FIELD, "numbers"));
    SAME_TEXT(json_of(shop.scene, shop.placed, "numbers"), "[0, 1, 2, 3, 4]");
    close_shop(shop);
}

static void an_insertion_stays_between_its_neighbours(int is_moved) {
    Shop shop = open_shop(PF_CACHE_FINE_OVERRIDES);
    pf_object root = at(shop.scene, 0, "Shop");
    OK(pf_field_insert(shop.scene, shop.placed, "numbers", 2));
    OK(pf_object_move(shop.scene, create(shop.scene, root, "x"), root, at(shop.scene, root, "C")));
    OK(is_moved ? pf_field_move(shop.inside, shop.base, "numbers", 1, 3)
                : pf_field_remove(shop.inside, shop.base, "numbers[1]"));
    pf_object lost = part(shop.prefab, "B");
    OK(is_moved ? pf_object_move(shop.inside, lost, root_of(shop.prefab), 0) : pf_object_destroy(shop.inside, lost));
    SAME_TEXT(json_of(shop.scene, shop.placed, "numbers"), is_moved ? "[1, 0, 3, 4, 2]" : "[1, 0, 3, 4]");
    SAME_TEXT(tree(shop.scene, 0), is_moved ? "Shop(A,x,C,D,B)" : "Shop(A,x,C,D)");
    close_shop(shop);
}

// The element stays with the instance, since it refers to something outside the new prefab.
static void such_a_field_stays_with_its_element(void) {
    const pf_field_def offer[] = {FIELD("price", "i32", NULL), FIELD("seller", "ref", NULL)};
    const pf_field_def stall[] = {FIELD("offers", "list<Offer>", NULL)};
    const pf_type_def defs[] = {TYPE("Offer", offer), TYPE("Stall", stall)};
    Shop shop = open_shop(PF_CACHE_FINE_OVERRIDES);
    OK(pf_types_define(shop.world.types, defs, COUNT(defs)));
    pf_object seller = part(shop.prefab, "A"), counter = at(shop.scene, 0, "Shop/B");
    pf_component base = add(shop.inside, part(shop.prefab, "B"), "Stall"), placed = first(shop.scene, counter, "Stall");
    set_json(shop.inside, base, "offers", "[{\"price\": 1}]");
    OK(pf_field_set(shop.inside, base, "offers[0].seller", "ref", &seller, sizeof seller));
    char whole[4096];
    snprintf(whole, sizeof whole, "%s", json_of(shop.inside, base, "offers"));
    set_json(shop.inside, base, "offers", "[]");
    set_json(shop.inside, base, "offers", whole);
    set_json(shop.scene, placed, "offers[0].price", "7");
    // With no type, unpacking cannot work the field into its element.
    pf_buffer *level = saved(shop.scene), *file = saved(shop.inside);
    World tool = open_world(NULL);
    pf_prefab *loaded = load_prefab(tool.cache, file);
    pf_collection *unpacked = load_scene(tool.cache, level);
    OK(pf_object_unpack(unpacked, at(unpacked, 0, "Shop"), 0));
    OK(pf_types_define(tool.types, defs, COUNT(defs)));

    counter = at(unpacked, 0, "Shop/B");
    pf_prefab_free(make_prefab(unpacked, counter, "Prop:Counter"));
    SAME_TEXT(json_of(unpacked, first(unpacked, counter, "Stall"), "offers[0].price"), "7");
    pf_collection_free(unpacked), pf_prefab_free(loaded), pf_buffer_free(level), pf_buffer_free(file);
    close_world(tool), close_shop(shop);
}

int main(void) {
    one_axis_overrides_alone_in_any_cache();
    one_field_of_an_element_or_entry(PF_CACHE_FINE_OVERRIDES, "{\"count\": 2, \"price\": 20}");
    one_field_of_an_element_or_entry(0, "{\"count\": 2, \"price\": 10}");
    such_a_field_follows_a_rename();
    such_a_field_stays_with_its_element();
    a_whole_list_and_what_the_prefab_gains(PF_CACHE_FINE_OVERRIDES, "[1, 2]");
    a_whole_list_and_what_the_prefab_gains(0, "[0, 1, 2]");
    an_insertion_stays_between_its_neighbours(0);
    an_insertion_stays_between_its_neighbours(1);
    return 0;
}
