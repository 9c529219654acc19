namespace Prefabric;

/// <summary>
/// Supplies the file of a prefab that the cache needs. It runs on the loading thread, and may call the library. What it
/// throws becomes the inner exception of the call that was loading.
/// </summary>
/// <param name="id">The prefab's UUID; empty if only its key is known.</param>
/// <param name="key">Its key; null if only its UUID is known.</param>
/// <returns>The bytes of the file, or null if there is no such prefab.</returns>
public delegate byte[]? PrefabReader(Guid id, PrefabKey? key);

/// <summary>How a <see cref="PrefabCache"/> finds its prefabs.</summary>
public sealed class CacheOptions
{
    /// <summary>
    /// The project's folder. Its <c>.prefab</c> files are listed at once, and loaded when something needs them.
    /// </summary>
    public string? Folder { get; set; }
    /// <summary>Lets links in the folder lead out of it.</summary>
    public bool AllowOutsideFolder { get; set; }

    /// <summary>
    /// One field of a list's element overrides alone, a list that is assigned by its path is exactly that list, and an
    /// insertion stays between its neighbours. New projects want it.
    /// </summary>
    public bool FineOverrides { get; set; }
    /// <summary>
    /// Asked for prefabs that the folder lacks. It is kept for as long as the cache, or a scene or prefab of it.
    /// </summary>
    public PrefabReader? Reader { get; set; }
    /// <summary>If not zero, new UUIDs follow from this and the calls made, so that output repeats.</summary>
    public ulong UuidSeed { get; set; }
    /// <summary>Null for the defaults.</summary>
    public Limits? Limits { get; set; }
    /// <summary>The game's version, which files record, and how older files' keys change.</summary>
    public KeyRules? KeyRules { get; set; }
}

/// <summary>An object or component of a hierarchy of your own, for <see cref="PrefabCache.Remap"/>.</summary>
/// <param name="Id">Its UUID.</param>
/// <param name="Parent">Its parent or, for a component, its object. For a root: empty, or a UUID that no row
/// has.</param>
/// <param name="Link">Where it comes from, if it is part of an instance.</param>
public readonly record struct RemapRow(Guid Id, Guid Parent, Link? Link = null);
