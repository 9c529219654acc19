// A game module, before a programmer's change (-DBUILD=1) and after it (-DBUILD=2).
#include <stdio.h>

#include "module.h"

#if BUILD == 1

typedef struct Enemy {
    int16_t hp;
    float speed;
    pf_object target;
} Enemy;

static const Enemy defaults = {.hp = 100, .speed = 1.5f};
static const pf_field_def fields[] = {PF_FIELD(Enemy, hp, "i16"), PF_FIELD(Enemy, speed, "f32"),
                                      PF_FIELD(Enemy, target, "ref")};

static pf_status define_types(const pf_types *types, pf_report **report) {
    const pf_type_def def = PF_STRUCT(Enemy, fields, &defaults);
    return pf_types_redefine(types, &def, 1, report);
}

static void print_numbers(const Enemy *enemy) { printf("hp %d, speed %g", enemy->hp, enemy->speed); }

#else

// Reordered and widened, with `hp` renamed, a new field and new defaults.
typedef struct Enemy {
    pf_object target;
    double speed;
    int32_t armor;
    int32_t health;
} Enemy;

static const Enemy defaults = {.speed = 2.5, .armor = 10, .health = 120};
static const pf_field_def fields[] = {PF_FIELD(Enemy, target, "ref"), PF_FIELD(Enemy, speed, "f64"),
                                      PF_FIELD(Enemy, armor, "i32"), PF_FIELD(Enemy, health, "i32")};

static pf_status define_types(const pf_types *types, pf_report **report) {
    const pf_rename_def rename = PF_RENAME("hp", "health", 2);
    pf_type_def def = PF_STRUCT(Enemy, fields, &defaults);
    def.version = 2;
    def.renames = &rename;
    def.rename_count = 1;
    return pf_types_redefine(types, &def, 1, report);
}

static void print_numbers(const Enemy *enemy) {
    printf("health %d, speed %g, armor %d", (int)enemy->health, enemy->speed, (int)enemy->armor);
}

#endif

static pf_status print_enemy(const pf_collection *scene, pf_component component) {
    Enemy enemy;
    char target[32] = "nobody";
    pf_status status = pf_component_get(scene, component, "Enemy", &enemy, sizeof enemy);
    if (status == PF_OK && enemy.target) status = pf_object_name(scene, enemy.target, target, sizeof target, NULL);
    if (status != PF_OK) return status;
    print_numbers(&enemy);
    printf(", hunts %s (%zu bytes)\n", target, sizeof enemy);
    return PF_OK;
}

const GameModule game_module = {define_types, print_enemy};
