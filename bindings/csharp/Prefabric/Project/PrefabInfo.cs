namespace Prefabric;

/// <summary>A prefab of the project, which need not be loaded.</summary>
/// <param name="Id">Its UUID.</param>
/// <param name="Key">Its key.</param>
/// <param name="Path">Null if it has never been saved, or comes from a pack or the reader.</param>
/// <param name="IsLoaded">Whether it is in memory.</param>
/// <param name="IsUnsaved">Whether saving everything would write it.</param>
/// <param name="IsFileMissing">Whether its file has been deleted or moved behind the cache's back.</param>
/// <param name="IsKeyTaken">Whether another file has its key, so that only its UUID finds it.</param>
public readonly record struct PrefabInfo(
    Guid Id, PrefabKey Key, string? Path, bool IsLoaded, bool IsUnsaved, bool IsFileMissing, bool IsKeyTaken)
{
    /// <summary>Whether it is a patch, which takes effect while it is loaded, and cannot be placed.</summary>
    public bool IsPatch { get; init; }

    internal static unsafe PrefabInfo Of(pf_prefab_info raw) => new(
        raw.id.ToGuid(), PrefabKey.Parse(Text(raw.key)), OptionalText(raw.path), (raw.flags & PF_PREFAB_LOADED) != 0,
        (raw.flags & PF_PREFAB_UNSAVED) != 0, (raw.flags & PF_PREFAB_FILE_MISSING) != 0,
        (raw.flags & PF_PREFAB_KEY_TAKEN) != 0) { IsPatch = (raw.flags & PF_PREFAB_PATCH) != 0 };
}
