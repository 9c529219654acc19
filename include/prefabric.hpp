// prefabric for C++17: a thin, header-only wrapper of prefabric.h. License: MIT OR Apache-2.0.
//
// Each call does what the C function that it uses does, and takes the same PF_ constants. These rules are added:
//
// Errors    A failed call throws prefabric::Error. For builds without exceptions, see prefabric::attempt.
// Owners    Types, Cache, Scene, Prefab and the like free what they hold, and can be destroyed in any order.
// Names     Collection, Object, Component and Field only name things. Like iterators, they must not outlive the Scene
//           or Prefab that they came from. A call on a null or destroyed object is an error, and never undefined.
// Reports   A call returns its Report or, if it has another result, takes an optional `Report *`.
// C         raw() gives the C pointer or handle, and an owner's explicit constructor adopts one.
#ifndef PREFABRIC_HPP
#define PREFABRIC_HPP

#include "prefabric/builder.hpp"
#include "prefabric/cache.hpp"
#include "prefabric/commands.hpp"
#include "prefabric/hooks.hpp"
#include "prefabric/query.hpp"
#include "prefabric/reinstancer.hpp"
#include "prefabric/scene.hpp"
#include "prefabric/values.hpp"

#endif
