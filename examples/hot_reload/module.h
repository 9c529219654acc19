// What the host knows of a game module. It never sees the module's structs.
#ifndef MODULE_H
#define MODULE_H

#include "prefabric.h"

// A module exports one of these, named `game_module`.
typedef struct GameModule {
    // Registers the module's types, and re-instances whatever an earlier build of them left.
    pf_status (*define_types)(const pf_types *types, pf_report **report);
    // Prints an "Enemy" component, read as the module's own struct.
    pf_status (*print_enemy)(const pf_collection *scene, pf_component enemy);
} GameModule;

#endif
