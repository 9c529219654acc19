namespace Prefabric;

/// <summary>The form of a saved file.</summary>
public enum FileFormat : uint
{
    /// <summary>A collection's own file keeps its form, and anything else is text.</summary>
    Automatic = 0,
    /// <summary>JSON, for version control.</summary>
    Text = PF_SAVE_TEXT,
    /// <summary>Smaller, and faster to load.</summary>
    Binary = PF_SAVE_BINARY,
}

public sealed unsafe partial class Collection
{
    /// <summary>The absolute path of its file, or "" if it has none.</summary>
    public string Path => ReadText((text, capacity, length) => pf_collection_path(Raw, text, capacity, length));

    /// <summary>Whether it has been edited since it was loaded or saved.</summary>
    public bool IsUnsaved
    {
        get
        {
            uint unsaved;
            Check(pf_collection_is_unsaved(Raw, &unsaved));
            return unsaved != 0;
        }
    }

    /// <summary>It grows whenever the collection may have changed, other than by a runtime write.</summary>
    public ulong Revision
    {
        get
        {
            ulong revision;
            Check(pf_collection_revision(Raw, &revision));
            return revision;
        }
    }

    /// <summary>
    /// False leaves a scene out of the history, as while a game plays in it. That drops its steps.
    /// </summary>
    public bool IsUndoable
    {
        get
        {
            uint undoable;
            Check(pf_collection_is_undoable(Raw, &undoable));
            return undoable != 0;
        }
        set => Check(pf_collection_set_undoable(Raw, value ? 1u : 0u));
    }

    /// <summary>
    /// Loads a scene with the prefabs that it needs. The report warns of missing prefabs and unknown types.
    /// </summary>
    public static Collection Load(PrefabCache cache, string path, ICollection<ReportEntry>? report = null)
    {
        TakeReport(
            pf_collection_load(Required(cache).Raw, Utf8(path), out var scene, out var entries), entries, report);
        return Loaded(scene, cache);
    }

    /// <summary>As <see cref="Load"/>, from the bytes of the file.</summary>
    public static Collection LoadBytes(PrefabCache cache, byte[] bytes, ICollection<ReportEntry>? report = null)
    {
        fixed (byte* start = Required(bytes))
        {
            uint status = pf_collection_load_memory(
                Required(cache).Raw, start, (nuint)bytes.Length, out var scene, out var entries);
            TakeReport(status, entries, report);
            return Loaded(scene, cache);
        }
    }

    /// <summary>
    /// Saves atomically, and makes the path its file. The report warns if it relies on unsaved prefabs.
    /// </summary>
    /// <param name="path">Null for its own file or, for a new prefab, the cache's folder.</param>
    /// <param name="format">Text or binary.</param>
    /// <param name="asCopy">The collection keeps its own path, and its changes still count as unsaved.</param>
    /// <param name="overwrite">Saves even if its own file has changed on disk, which is otherwise a conflict.</param>
    public IReadOnlyList<ReportEntry> Save(
        string? path = null, FileFormat format = FileFormat.Automatic, bool asCopy = false, bool overwrite = false)
    {
        uint flags = (uint)format | Flag(asCopy, PF_SAVE_COPY) | Flag(overwrite, PF_SAVE_OVERWRITE);
        return TakeReport(pf_collection_save(Raw, Utf8(path), flags, out var report), report);
    }

    /// <summary>The bytes that <see cref="Save"/> would write.</summary>
    public byte[] SaveBytes(FileFormat format = FileFormat.Automatic, ICollection<ReportEntry>? report = null)
    {
        TakeReport(pf_collection_save_memory(Raw, (uint)format, out var buffer, out var entries), entries, report);
        return TakeBytes(buffer);
    }

    /// <summary>
    /// Reloads it from its file, or a prefab from the cache's reader. Handles and runtime writes stay.
    /// </summary>
    public IReadOnlyList<ReportEntry> Reload(bool discardChanges = false) =>
        TakeReport(pf_collection_reload(Raw, Flag(discardChanges, PF_RELOAD_DISCARD_CHANGES), out var report), report);

    /// <summary>As <see cref="Reload"/>, from the bytes of the file.</summary>
    public IReadOnlyList<ReportEntry> ReloadBytes(byte[] bytes, bool discardChanges = false)
    {
        uint flags = Flag(discardChanges, PF_RELOAD_DISCARD_CHANGES);
        fixed (byte* start = Required(bytes))
            return TakeReport(
                pf_collection_reload_memory(Raw, start, (nuint)bytes.Length, flags, out var report), report);
    }

    /// <summary>
    /// Makes a scene hold a game. What it says now is the level; save games hold what changes from here on. The
    /// report warns of unsaved changes, which would reach neither.
    /// </summary>
    public IReadOnlyList<ReportEntry> StartGame() => TakeReport(pf_game_start(Raw, out var report), report);

    /// <summary>
    /// Saves, atomically, how the game differs from its level: edits, runtime writes, spawns, removals and UIDs.
    /// </summary>
    public IReadOnlyList<ReportEntry> SaveGame(string path, FileFormat format = FileFormat.Automatic) =>
        TakeReport(pf_game_save(Raw, Utf8(path), (uint)format, out var report), report);

    /// <summary>The bytes that <see cref="SaveGame"/> would write.</summary>
    public byte[] SaveGameBytes(FileFormat format = FileFormat.Automatic, ICollection<ReportEntry>? report = null)
    {
        TakeReport(pf_game_save_memory(Raw, (uint)format, out var buffer, out var entries), entries, report);
        return TakeBytes(buffer);
    }

    /// <summary>
    /// The quick part of <see cref="SaveGame"/>: it copies the game, which may then go on. No other thread may be
    /// writing through a query or a view. <paramref name="withoutPoses"/> leaves out what an animation wrote.
    /// </summary>
    public GameSnapshot SnapshotGame(bool withoutPoses = false)
    {
        Check(pf_game_snapshot(Raw, Flag(withoutPoses, PF_SAVE_NO_POSES), out pf_snapshot snapshot));
        snapshot.JoinProjectOf(Raw);
        return new GameSnapshot(snapshot);
    }

    /// <summary>Makes the game its level with a save laid over it. Whatever was played before is gone.</summary>
    public IReadOnlyList<ReportEntry> LoadGame(string path) =>
        TakeReport(pf_game_load(Raw, Utf8(path), out var report), report);

    /// <summary>As <see cref="LoadGame"/>, from the bytes of the file.</summary>
    public IReadOnlyList<ReportEntry> LoadGameBytes(byte[] bytes)
    {
        fixed (byte* start = Required(bytes))
            return TakeReport(pf_game_load_memory(Raw, start, (nuint)bytes.Length, out var report), report);
    }

    private static Collection Loaded(pf_collection scene, PrefabCache cache)
    {
        scene.JoinProjectOf(cache.Raw);
        return new Collection(scene, isBorrowed: false);
    }
}
