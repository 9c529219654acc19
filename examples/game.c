// A small game's loop. A turret fires at a row of crates; bullets fly, hit and expire; a crate that breaks frees its
// physics body; and the game is saved on another thread while it goes on. `make game` runs it.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "prefabric.h"

#define OK(call) ((call) == PF_OK ? (void)0 : (fprintf(stderr, "%s: %s\n", #call, pf_last_error()), exit(1)))
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

enum { LANES = 4, FRAMES = 120, SAVED_FRAME = 30 };

typedef struct Bullet {
    float speed;
    int32_t frames_left;
} Bullet;

typedef struct Crate {
    int32_t hp;
    // Stands for a body in a physics engine. It is transient, so it is never saved.
    uint32_t body;
} Crate;

typedef struct Game {
    pf_types *types;
    pf_cache *cache;
    pf_collection *scene;
    pf_prefab *bullet_prefab, *crate_prefab;
    pf_data_id translation, world, bullet, crate, hp;
    pf_query *bullets, *drawn;
    pf_commands *commands;
    pf_object crates[LANES];
} Game;

static void define_types(Game *game) {
    const Bullet bullet = {1, 40};
    const Crate crate = {3, 0};
    const pf_field_def of_bullet[] = {PF_FIELD(Bullet, speed, "f32"), PF_FIELD(Bullet, frames_left, "i32")};
    pf_field_def of_crate[] = {PF_FIELD(Crate, hp, "i32"), PF_FIELD(Crate, body, "u32")};
    of_crate[1].flags = PF_FIELD_TRANSIENT;
    const pf_type_def types[] = {PF_STRUCT(Bullet, of_bullet, &bullet), PF_STRUCT(Crate, of_crate, &crate)};
    OK(pf_types_create(&game->types));
    OK(pf_types_define(game->types, types, COUNT(types)));

    OK(pf_types_data_id(game->types, "pf.Transform", "translation", &game->translation));
    OK(pf_types_data_id(game->types, "pf.World", NULL, &game->world));
    OK(pf_types_data_id(game->types, "Bullet", NULL, &game->bullet));
    OK(pf_types_data_id(game->types, "Crate", NULL, &game->crate));
    OK(pf_types_data_id(game->types, "Crate", "hp", &game->hp));
}

// A real game would load its prefabs from files.
static pf_prefab *make_prefab(const Game *game, const char *type, const char *key) {
    pf_collection *workshop;
    pf_object root;
    pf_prefab *prefab;
    OK(pf_collection_create(game->cache, &workshop));
    OK(pf_object_create(workshop, 0, type, &root));
    OK(pf_component_add(workshop, root, type, NULL, 0, NULL));
    OK(pf_prefab_create(workshop, root, key, &prefab, NULL));
    pf_collection_free(workshop);
    return prefab;
}

static void start(Game *game) {
    define_types(game);
    OK(pf_cache_create(game->types, NULL, &game->cache, NULL));
    game->bullet_prefab = make_prefab(game, "Bullet", "Shot:Bullet");
    game->crate_prefab = make_prefab(game, "Crate", "Prop:Crate");
    OK(pf_collection_create(game->cache, &game->scene));
    OK(pf_game_start(game->scene, NULL));
    OK(pf_collection_track_destroyed(game->scene, game->crate, 1));

    float places[LANES][3];
    Crate crates[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        places[lane][0] = 10.0f * (float)(lane + 1), places[lane][1] = (float)lane, places[lane][2] = 0;
        crates[lane] = (Crate){3, 100 + (uint32_t)lane};
    }
    const pf_initial values[] = {{sizeof(pf_initial), 0, game->translation, places, sizeof *places, sizeof *places},
                                 {sizeof(pf_initial), 0, game->crate, crates, sizeof *crates, sizeof *crates}};
    OK(pf_prefab_spawn(game->crate_prefab, game->scene, 0, values, COUNT(values), LANES, game->crates));

    const pf_term bullets[] = {{sizeof(pf_term), PF_TERM_WRITE, game->translation, 3 * sizeof(float)},
                               {sizeof(pf_term), PF_TERM_WRITE, game->bullet, sizeof(Bullet)}};
    const pf_term drawn[] = {{sizeof(pf_term), 0, game->world, sizeof(pf_matrix)},
                             {sizeof(pf_term), PF_TERM_OPTIONAL, game->crate, sizeof(Crate)}};
    OK(pf_query_create(game->scene, bullets, COUNT(bullets), 0, &game->bullets));
    OK(pf_query_create(game->scene, drawn, COUNT(drawn), 0, &game->drawn));
    OK(pf_commands_create(game->scene, &game->commands));
}

static void fire(const Game *game, int lane) {
    const float muzzle[3] = {0, (float)lane, 0};
    const pf_initial place = {sizeof(pf_initial), 0, game->translation, muzzle, sizeof muzzle, 0};
    OK(pf_commands_spawn(game->commands, game->bullet_prefab, 0, &place, 1, NULL));
}

// Damages the crate in a bullet's lane if the bullet has reached it, and says whether it has.
static int hit(const Game *game, const float *bullet) {
    pf_object crate = game->crates[(int)bullet[1]];
    float place[3];
    int32_t hp;
    if (pf_object_read(game->scene, crate, game->translation, place, sizeof place) != PF_OK || bullet[0] < place[0])
        return 0;
    OK(pf_object_read(game->scene, crate, game->hp, &hp, sizeof hp));
    hp--;
    OK(pf_object_write(game->scene, crate, game->hp, &hp, sizeof hp));
    if (hp == 0) OK(pf_commands_destroy(game->commands, crate));
    return 1;
}

static void move_bullets(const Game *game) {
    const pf_query_run *runs;
    size_t count;
    OK(pf_query_open(game->bullets, &runs, &count));
    for (const pf_query_run *run = runs; run < runs + count; run++) {
        for (size_t i = 0; i < run->count; i++) {
            float *translation = &PF_AT(float, run->columns[0], i);
            Bullet *bullet = &PF_AT(Bullet, run->columns[1], i);
            translation[0] += bullet->speed;
            if (hit(game, translation) || --bullet->frames_left == 0)
                OK(pf_commands_destroy(game->commands, PF_AT(pf_object, run->objects, i)));
        }
    }
    OK(pf_query_close(game->bullets));
}

static void free_bodies(const Game *game, int frame) {
    Crate broken[LANES];
    size_t count;
    OK(pf_collection_take_destroyed(game->scene, game->crate, broken, sizeof *broken, NULL, COUNT(broken), &count));
    for (size_t i = 0; i < count; i++) printf("frame %d: freed body %u\n", frame, (unsigned)broken[i].body);
}

// A renderer would hand each run's matrices to the graphics card.
static void draw(const Game *game, const char *when) {
    const pf_query_run *runs;
    size_t count, crates = 0, bullets = 0;
    float furthest = 0;
    OK(pf_query_open(game->drawn, &runs, &count));
    for (const pf_query_run *run = runs; run < runs + count; run++) {
        *(run->columns[1].data ? &crates : &bullets) += run->count;
        for (size_t i = 0; i < run->count; i++) {
            float x = PF_AT(pf_matrix, run->columns[0], i).m[12];
            if (!run->columns[1].data && x > furthest) furthest = x;
        }
    }
    OK(pf_query_close(game->drawn));
    printf("%s: %zu crates, %zu bullets, the furthest at %g\n", when, crates, bullets, furthest);
}

static void *encode(void *snapshot) {
    pf_buffer *save;
    OK(pf_snapshot_save_memory(snapshot, PF_SAVE_BINARY, &save, NULL));
    pf_snapshot_free(snapshot);
    return save;
}

int main(void) {
    Game game;
    pthread_t saver;
    start(&game);
    for (int frame = 1; frame <= FRAMES; frame++) {
        fire(&game, frame % LANES);
        move_bullets(&game);
        OK(pf_commands_apply(game.commands));
        free_bodies(&game, frame);
        if (frame == SAVED_FRAME) {
            pf_snapshot *snapshot;
            OK(pf_game_snapshot(game.scene, 0, &snapshot));
            if (pthread_create(&saver, NULL, encode, snapshot) != 0) return 1;
            draw(&game, "saved");
        }
    }
    draw(&game, "at the end");

    void *save;
    if (pthread_join(saver, &save) != 0) return 1;
    OK(pf_game_load_memory(game.scene, pf_buffer_data(save), pf_buffer_size(save), NULL));
    draw(&game, "loaded");

    pf_buffer_free(save);
    pf_commands_free(game.commands);
    pf_query_free(game.bullets);
    pf_query_free(game.drawn);
    pf_prefab_free(game.bullet_prefab);
    pf_prefab_free(game.crate_prefab);
    pf_collection_free(game.scene);
    pf_cache_free(game.cache);
    pf_types_free(game.types);
    return 0;
}
