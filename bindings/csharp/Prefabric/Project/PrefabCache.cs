namespace Prefabric;

/// <summary>The prefabs of a project. Scenes are made from a cache, and an edit to a prefab reaches them all.</summary>
public sealed unsafe class PrefabCache : IDisposable
{
    /// <summary>Makes a cache. The report warns of files in the folder that cannot be read.</summary>
    public PrefabCache(TypeRegistry types, CacheOptions? options = null, ICollection<ReportEntry>? report = null)
    {
        options ??= new CacheOptions();
        ReaderBridge? reader = options.Reader is { } read ? new ReaderBridge(read) : null;
        using var noRules = new pf_key_rules();
        pf_key_rules rules = options.KeyRules?.Raw ?? noRules;
        using var lease = rules.Hold();
        using var arena = new Arena();
        pf_limits limits = Limits.ToNative(options.Limits);
        var given = new pf_cache_options
        {
            struct_size = (uint)sizeof(pf_cache_options),
            flags = Flag(options.AllowOutsideFolder, PF_CACHE_ALLOW_OUTSIDE_FOLDER)
                | Flag(options.FineOverrides, PF_CACHE_FINE_OVERRIDES),
            uuid_seed = options.UuidSeed,
            folder = arena.Text(options.Folder),
            reader = reader == null ? IntPtr.Zero : ReaderBridge.Function,
            reader_user = reader == null ? null : (void*)reader.Number,
            limits = &limits,
            key_rules = rules.DangerousGetHandle(),
        };
        TakeReport(pf_cache_create(Required(types).Raw, &given, out pf_cache cache, out var entries), entries, report);
        (cache.Reader, cache.Project) = (reader, new ProjectState(types.State, options.Limits?.FileBytes ?? 0));
        Raw = cache;
        History = new History(cache);
    }

    internal pf_cache Raw { get; }

    internal ProjectState Project => Raw.Project!;

    /// <summary>Transactions, undo and redo, across the cache's prefabs and scenes.</summary>
    public History History { get; }

    /// <summary>Finds a prefab by key or former key, and loads it if need be. Null if there is none.</summary>
    public Prefab? Find(PrefabKey key, ICollection<ReportEntry>? report = null) =>
        Prefab.Found(pf_prefab_find(Raw, null, key.Raw, out var prefab, out var entries), prefab, Raw, entries, report);

    /// <summary>
    /// Finds a prefab by UUID and failing that by key, and loads it if need be. Null if there is none.
    /// </summary>
    public Prefab? Find(Guid id, PrefabKey? key = null, ICollection<ReportEntry>? report = null)
    {
        pf_uuid wanted = id.ToNative();
        return Prefab.Found(
            pf_prefab_find(Raw, &wanted, key?.Raw, out var prefab, out var entries), prefab, Raw, entries, report);
    }

    /// <summary>
    /// Loads a prefab and those that it needs. The report warns of missing prefabs and unknown types.
    /// </summary>
    public Prefab Load(string path, ICollection<ReportEntry>? report = null)
    {
        TakeReport(pf_prefab_load(Raw, Utf8(path), out var prefab, out var entries), entries, report);
        return new Prefab(prefab, Raw);
    }

    /// <summary>As <see cref="Load"/>, from the bytes of the file.</summary>
    public Prefab LoadBytes(byte[] bytes, ICollection<ReportEntry>? report = null)
    {
        fixed (byte* start = Required(bytes))
        {
            uint status = pf_prefab_load_memory(Raw, start, (nuint)bytes.Length, out var prefab, out var entries);
            TakeReport(status, entries, report);
            return new Prefab(prefab, Raw);
        }
    }

    /// <summary>As <see cref="Load"/>, from a stream.</summary>
    public Task<Prefab> LoadAsync(
        Stream stream, ICollection<ReportEntry>? report = null, CancellationToken cancellationToken = default) =>
        Streams.Load(stream, Project.FileBytes, bytes => LoadBytes(bytes, report), cancellationToken);

    /// <summary>
    /// Makes a prefab of a document's scene, or of its default one. The report repeats the document's warnings.
    /// </summary>
    public Prefab Import(Document document, PrefabKey key, int? scene = null, ICollection<ReportEntry>? report = null)
    {
        uint status =
            pf_prefab_import(Raw, Required(document).Raw, Index(scene), key.Raw, out var prefab, out var entries);
        TakeReport(status, entries, report);
        return new Prefab(prefab, Raw);
    }

    /// <summary>
    /// The mesh that an asset reference names. It is read from the prefab's model if need be, or else is null.
    /// </summary>
    public DocumentMesh? FindMesh(Asset asset)
    {
        uint status = pf_mesh_find(Raw, (pf_asset*)&asset, out pf_mesh mesh);
        if (status == PF_ERROR_NOT_FOUND) return null;
        Check(status);
        return new DocumentMesh(mesh);
    }

    /// <summary>A new reference to the open scene that has an object or component with this UUID, or null.</summary>
    public Collection? FindScene(Guid id, out Handle found)
    {
        ulong bits;
        Check(pf_cache_find_id(Raw, id.ToNative(), out pf_collection scene, &bits));
        found = new Handle(bits);
        scene.JoinProjectOf(Raw);
        return bits == 0 ? null : new Collection(scene, isBorrowed: false);
    }

    /// <summary>Lists the prefabs that are loaded or have a known file, by key. It loads none.</summary>
    public IReadOnlyList<ReportEntry> List() => TakeReport(pf_cache_list(Raw, out var report), report);

    /// <summary>The prefabs that are loaded or have a known file, by key, with their paths. It loads none.</summary>
    public PrefabInfo[] Browse()
    {
        // The cache lends the text, so it must outlast the copying.
        using var held = Raw.Hold();
        pf_prefab_info[] listed = ReadList<pf_prefab_info>((prefabs, capacity, count) =>
            pf_cache_prefabs(Raw, (pf_prefab_info*)prefabs, (nuint)sizeof(pf_prefab_info), capacity, count));
        return Array.ConvertAll(listed, PrefabInfo.Of);
    }

    /// <summary>Lists the prefabs and scenes that have unsaved changes.</summary>
    public IReadOnlyList<ReportEntry> ListUnsaved() => TakeReport(pf_cache_list_unsaved(Raw, out var report), report);

    /// <summary>
    /// Saves every changed prefab and scene. A new prefab goes to <c>Type/Name.prefab</c> in the folder. A file that
    /// has changed on disk is a conflict, unless you <paramref name="overwrite"/> it.
    /// </summary>
    public IReadOnlyList<ReportEntry> SaveAll(bool overwrite = false) =>
        TakeReport(pf_cache_save_all(Raw, Flag(overwrite, PF_SAVE_OVERWRITE), out var report), report);

    /// <summary>Brings in what has changed on disk. The report has an entry for each file with news.</summary>
    public IReadOnlyList<ReportEntry> Reload(bool discardChanges = false) =>
        TakeReport(pf_cache_reload(Raw, Flag(discardChanges, PF_RELOAD_DISCARD_CHANGES), out var report), report);

    /// <summary>
    /// Unloads, and counts, the prefabs with no instance, no undisposed <see cref="Prefab"/> and no unsaved change.
    /// </summary>
    public int UnloadUnused(bool discardChanges = false)
    {
        nuint count;
        Check(pf_cache_unload_unused(Raw, Flag(discardChanges, PF_UNLOAD_DISCARD_CHANGES), &count));
        return Length(count);
    }

    /// <summary>Writes one binary file with the types and every prefab, atomically.</summary>
    public IReadOnlyList<ReportEntry> SavePack(string path) =>
        TakeReport(pf_pack_save(Raw, Utf8(path), out var report), report);

    /// <summary>The bytes that <see cref="SavePack"/> would write.</summary>
    public byte[] SavePackBytes(ICollection<ReportEntry>? report = null)
    {
        TakeReport(pf_pack_save_memory(Raw, out var buffer, out var entries), entries, report);
        return TakeBytes(buffer);
    }

    /// <summary>Writes what <see cref="SavePack"/> would to a stream.</summary>
    public Task<IReadOnlyList<ReportEntry>> SavePackAsync(
        Stream stream, CancellationToken cancellationToken = default) =>
        Streams.Save(stream, SavePackBytes, cancellationToken);

    /// <summary>Adds a pack's types and prefabs, all or none.</summary>
    public IReadOnlyList<ReportEntry> LoadPack(string path) =>
        TakeReport(Project.Registry.Changed(pf_pack_load(Raw, Utf8(path), out var report)), report);

    /// <summary>As <see cref="LoadPack"/>, from the bytes of the file.</summary>
    public IReadOnlyList<ReportEntry> LoadPackBytes(byte[] bytes)
    {
        fixed (byte* start = Required(bytes))
        {
            uint status = pf_pack_load_memory(Raw, start, (nuint)bytes.Length, out var report);
            return TakeReport(Project.Registry.Changed(status), report);
        }
    }

    /// <summary>As <see cref="LoadPack"/>, from a stream.</summary>
    public Task<IReadOnlyList<ReportEntry>> LoadPackAsync(
        Stream stream, CancellationToken cancellationToken = default) =>
        Streams.Load(stream, Project.FileBytes, LoadPackBytes, cancellationToken);

    /// <summary>
    /// The UUID, parent and link that each row would have inside the prefab <paramref name="target"/>.
    /// </summary>
    public RemapRow[] Remap(Guid target, IEnumerable<RemapRow> rows)
    {
        pf_remap_row[] raw = rows.Select(row => new pf_remap_row
        {
            struct_size = (uint)sizeof(pf_remap_row),
            id = row.Id.ToNative(),
            parent = row.Parent.ToNative(),
            link = row.Link.GetValueOrDefault().ToNative(),
        }).ToArray();
        fixed (pf_remap_row* start = raw)
            Check(pf_cache_remap(Raw, target.ToNative(), start, (nuint)raw.Length, start));
        return Array.ConvertAll(raw, row => new RemapRow(row.id.ToGuid(), row.parent.ToGuid(), Link.From(row.link)));
    }

    /// <summary>Gives up this reference. Its scenes and prefabs keep the cache alive.</summary>
    public void Dispose() => Raw.Dispose();
}
