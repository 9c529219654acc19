"""What the benchmark measures, and the targets."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    name: str
    # "ms" is for a whole crowd; any other unit is for one object or operation.
    unit: str
    work: str
    peer: str = ""
    # At most one of these is set.
    times_faster: float = 0
    at_most: int = 0
    under_spawns: int = 0
    # At most a tenth of that row.
    tenth_of: str = ""


FIRST_RELEASE = "First release"

FRAME = [
    Row("frame", "ms", "2,000 bullets out and in, `query` and `world_flat`, beside a still crowd", "flecs", 1),
    Row("spawn_small", "ns", "100,000 calls with a prefab of one object, in a new process", "flecs", 2),
    Row("churn_small", "ns", "Destroy a random bullet and spawn one, 2,000 times a frame", "flecs", 2),
    Row("churn_batch", "ns", "The same, with one call to destroy and one to spawn", "flecs"),
    Row("query", "ns", "`translation += velocity` on all bullets, with opening and closing", "flecs", 0.9),
    Row("query_mixed", "ns", "The same on bullets, members of 20 prefabs and own objects, a third each", "flecs", 0.5),
    Row("get", "ns", "Read one component of a random bullet", "flecs", 0.7),
    Row("world_flat", "ns", "World matrices of all bullets, all moved", "C loop", 0.7),
    Row("world_tree", "ns", "The same for the crowd", "flecs", 2),
]

WITH_PEER = [
    Row("spawn_cold", "ns", "1,000 calls of one instance each, in a new process", "Bevy", times_faster=15),
    Row("spawn_warm", "ns", "The same again, after destroying them", "Bevy", times_faster=25),
    Row("memory", "B", "Growth in resident memory during the cold spawn", "Bevy", at_most=96),
    Row("destroy", "ms", "1,000 calls of one instance each", "Bevy", times_faster=10),
    Row(
        "edit_field",
        "ms",
        "Set a prefab's field; a tenth of the instances override another",
        "OpenUSD",
        times_faster=20,
    ),
    Row("add_child", "ms", "Then add one object to the prefab", "OpenUSD", times_faster=5),
    Row("load", "ms", "Load that prefab and scene from binary files", "OpenUSD", times_faster=40),
    Row("load_own", "ms", "Load 100,000 own objects with a component each, from a binary file", FIRST_RELEASE, 10),
    Row("memory_own", "B", "Growth in resident memory during that load", FIRST_RELEASE, at_most=600),
    Row("save_game", "ms", "Save the crowd as a game, to memory, after every object moved", FIRST_RELEASE, 5),
    Row("gltf", "ms", "100,000 named nodes, from JSON in memory to a document", "gltf", times_faster=1),
]

ALONE = [
    Row("memory_small", "B", "Growth in resident memory for each bullet", at_most=200),
    Row("save_game_held", "ms", "The snapshot of `save_game`, which is all that holds the scene", tenth_of="save_game"),
    Row("spawn_two_threads", "ns", "Two threads each spawn a crowd into a scene of its own; elapsed time over both"),
    Row("load_text", "ms", "As `load`, from text files"),
    Row("save_text", "ms", "Write both as text, to memory"),
    Row("lookup_first", "ms", "The first lookup by UUID, which builds the index"),
    Row("lookup_later", "ns", "Each later one, in scattered order"),
    Row("write_transforms", "ns", "Open a view, move every object, and close it"),
    Row("world_matrices", "ns", "`pf_collection_world` for the whole scene"),
    Row("reinstance", "ms", "`pf_types_redefine` adds a field, widens two and reorders them all", under_spawns=20),
    Row("reinstance_written", "ms", "The same, after a runtime write to every component", under_spawns=20),
    Row("load_stall", "%", "The longest wait of a getter elsewhere, in a load of 50,000 instances", at_most=2),
    Row("reimport_stall", "%", "The same, in a re-import of 10,000 nodes", at_most=2),
]

CLIFFS = [
    Row("siblings_create", "ns", "Create each of 100,000 children of one object"),
    Row("siblings_list", "ns", "List them, for each child"),
    Row("siblings_to_front", "ns", "Move each to the front"),
    Row("siblings_to_gap", "ns", "Move each of a tenth of them into one gap in the middle"),
    Row("siblings_destroy", "ns", "Destroy each"),
    Row("chain_build", "ns", "Create an object, place it and move it to the tip of a chain, 100,000 deep"),
    Row("chain_world", "ns", "World matrices, for each object of the chain"),
    Row("chain_destroy", "ns", "Destroy the top, for each object of the chain"),
    Row("overrides_set", "ns", "Override a field on each object of the crowd"),
    Row("overrides_list", "ns", "List the overrides, for each"),
    Row("overrides_rebuild", "ns", "Add an object to the prefab, for each override"),
    Row("big_prefab_build", "ns", "Add each of 10,000 objects to a prefab that has an instance, in one transaction"),
    Row("big_prefab_add", "ns", "Add one more outside a transaction, for each object that it already has"),
    Row("big_prefab_edit", "ns", "Set a field on each object of that prefab"),
    Row("big_instance_set", "ns", "Override that field on each member of the instance"),
    Row("big_instance_reorder", "ns", "Swap each pair of its members"),
    Row("big_instance_remove", "ns", "Remove each member"),
    Row("prefabs_create", "ns", "Make each of 1,000 prefabs, all used by one scene"),
    Row("prefabs_edit", "ns", "Set a field in each"),
    Row("churn", "ns", "Replace the crowd's instances one by one, 20 times over; for each object"),
    Row("churn_memory", "%", "Resident memory after that, against the end of the 20 rounds before"),
    Row("churn_lookup", "ns", "Churn, with a lookup by UUID in each new instance"),
    Row("churn_undo", "ns", "Churn, with undo on"),
    Row("churn_events", "ns", "Churn, with events on and a poll after each new instance"),
]
