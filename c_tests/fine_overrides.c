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

int main(void) {
    one_axis_overrides_alone_in_any_cache();
    one_field_of_an_element_or_entry(PF_CACHE_FINE_OVERRIDES, "{\"count\": 2, \"price\": 20}");
    one_field_of_an_element_or_entry(0, "{\"count\": 2, \"price\": 10}");
    such_a_field_follows_a_rename();
    a_whole_list_and_what_the_prefab_gains(PF_CACHE_FINE_OVERRIDES, "[1, 2]");
    a_whole_list_and_what_the_prefab_gains(0, "[0, 1, 2]");
    an_insertion_stays_between_its_neighbours(0);
    an_insertion_stays_between_its_neighbours(1);
    return 0;
}
