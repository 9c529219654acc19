// Short ways to use a cast's history in the C tests.
#ifndef HISTORY_H
#define HISTORY_H

#include "guards.h"

static inline void undo(Guards cast) { OK(pf_history_step(cast.world.cache, PF_HISTORY_UNDO)); }

static inline void redo(Guards cast) { OK(pf_history_step(cast.world.cache, PF_HISTORY_REDO)); }

static inline void keep_history(Guards cast) { OK(pf_history_set_limit(cast.world.cache, 1 << 20)); }

static inline size_t steps(Guards cast, uint32_t direction) {
    size_t count;
    OK(pf_history_count(cast.world.cache, direction, &count));
    return count;
}

#endif
