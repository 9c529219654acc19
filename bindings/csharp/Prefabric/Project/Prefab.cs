namespace Prefabric;

/// <summary>
/// A reference to a prefab, which keeps it loaded. Two are equal when they are the same prefab of the same cache.
/// </summary>
public sealed unsafe class Prefab : IDisposable, IEquatable<Prefab>
{
    internal Prefab(pf_prefab prefab, NativeHandle origin)
    {
        prefab.JoinProjectOf(origin);
        Raw = prefab;
        var inside = new pf_collection();
        inside.Borrow(prefab, pf_prefab_collection(prefab));
        Collection = new Collection(inside, isBorrowed: true);
        LastingId = Collection.Id;
    }

    internal pf_prefab Raw { get; }

    /// <summary>A copy of <see cref="Id"/>, so that equality outlasts disposal.</summary>
    internal Guid LastingId { get; }

    /// <summary>The inside of the prefab, until this is disposed. An edit there reaches every instance.</summary>
    public Collection Collection { get; }

    /// <summary>Its UUID.</summary>
    public Guid Id => Collection.Id;

    /// <summary>The root object of <see cref="Collection"/>.</summary>
    public SceneObject Root
    {
        get
        {
            ulong root;
            Check(pf_prefab_root(Raw, &root));
            return new SceneObject(Collection, root);
        }
    }

    /// <summary>Its key. When it is changed, the old one becomes a former key, which still finds it.</summary>
    public PrefabKey Key
    {
        get => ReadText((text, capacity, length) => pf_prefab_key(Raw, text, capacity, length));
        set => Check(pf_prefab_set_key(Raw, value.Raw));
    }

    /// <summary>The path of the model that it was last imported from, or "". It comes from the prefab's file.</summary>
    public string Source => ReadText((text, capacity, length) => pf_prefab_source(Raw, text, capacity, length));

    /// <summary>The keys that it had before, oldest first.</summary>
    public PrefabKey[] GetFormerKeys() =>
        TakeReport(pf_prefab_former_keys(Raw, out var report), report)
            .Select(entry => PrefabKey.Parse(entry.Path)).ToArray();

    /// <summary>
    /// Lists the loaded prefabs and open scenes that depend on it and, if asked, the folder's other files.
    /// </summary>
    public IReadOnlyList<ReportEntry> ListDependents(bool readFiles = false) =>
        TakeReport(pf_prefab_dependents(Raw, Flag(readFiles, PF_DEPENDENTS_READ_FILES), out var report), report);

    /// <summary>Makes an independent prefab with the same content and a new UUID.</summary>
    public Prefab Duplicate(PrefabKey key)
    {
        Check(pf_prefab_duplicate(Raw, key.Raw, out pf_prefab copy));
        return new Prefab(copy, Raw);
    }

    /// <summary>Makes a variant of it that overrides nothing yet.</summary>
    public Prefab CreateVariant(PrefabKey key)
    {
        Check(pf_prefab_create_variant(Raw, key.Raw, out pf_prefab variant));
        return new Prefab(variant, Raw);
    }

    /// <summary>Makes it a variant. It keeps its UUIDs and values, and its instances keep what they set.</summary>
    public IReadOnlyList<ReportEntry> SetBase(Prefab prefab) =>
        TakeReport(pf_prefab_set_base(Raw, Required(prefab).Raw, out var report), report);

    /// <summary>
    /// Makes a parameter drive a component's field, or a parameter of the nested instance with that root. With no
    /// path, it gives the target a public name.
    /// </summary>
    public void Expose(string name, Handle target, string? path = null) =>
        Check(pf_prefab_expose(Raw, Utf8(name), target.Bits, Utf8(path)));

    /// <summary>
    /// Takes back one <see cref="Expose"/> with the same arguments or, given only the name, a whole parameter.
    /// </summary>
    public void Unexpose(string name, Handle target = default, string? path = null) =>
        Check(pf_prefab_unexpose(Raw, Utf8(name), target.Bits, Utf8(path)));

    /// <summary>Renames a parameter. Instances keep their values, also in closed files.</summary>
    public void RenameParameter(string from, string to) => Check(pf_prefab_rename_parameter(Raw, Utf8(from), Utf8(to)));

    /// <summary>
    /// Makes a layer over it that reaches all its instances. Patches stack in the order they are made or loaded.
    /// </summary>
    public Prefab CreatePatch(PrefabKey key)
    {
        Check(pf_prefab_create_patch(Raw, key.Raw, out pf_prefab patch));
        return new Prefab(patch, Raw);
    }

    /// <summary>Lists its patches in order, and then each value that two of them set.</summary>
    public IReadOnlyList<ReportEntry> ListPatches() => TakeReport(pf_prefab_patches(Raw, out var report), report);

    /// <summary>Takes this patch off its prefab, and leaves its file alone.</summary>
    public void RemovePatch() => Check(pf_prefab_remove_patch(Raw));

    /// <summary>Flattens it as it is now. The report warns of what the template lacks.</summary>
    public Template CreateTemplate(ICollection<ReportEntry>? report = null)
    {
        TakeReport(pf_template_create(Raw, out var flat, out var entries), entries, report);
        return new Template(flat, Collection.Types);
    }

    /// <summary>Updates an imported prefab, and all that uses it, from a new version of its model.</summary>
    /// <param name="document">The model.</param>
    /// <param name="scene">Null for the scene that was imported before.</param>
    /// <param name="mapping">Matches that you know: a part's UUID in the prefab, and its index in the document.</param>
    /// <param name="dryRun">Makes the report and changes nothing.</param>
    public IReadOnlyList<ReportEntry> Reimport(
        Document document, int? scene = null, IEnumerable<(Guid Id, int Index)>? mapping = null, bool dryRun = false)
    {
        pf_known_part[] known = (mapping ?? []).Select(part => new pf_known_part
        {
            struct_size = (uint)sizeof(pf_known_part),
            id = part.Id.ToNative(),
            index = Index(part.Index),
        }).ToArray();
        using var arena = new Arena();
        var options = new pf_reimport_options { struct_size = (uint)sizeof(pf_reimport_options) };
        options.flags = Flag(dryRun, PF_REIMPORT_DRY_RUN);
        options.mapping = arena.Copy(known, out options.mapping_count);
        return TakeReport(
            pf_prefab_reimport(Raw, Required(document).Raw, Index(scene), &options, out var report), report);
    }

    /// <summary>
    /// The asset reference of each mesh, skin, animation or material of an imported prefab. They survive a re-import.
    /// </summary>
    public Asset[] GetAssets(DocumentPart part) =>
        ReadList<Asset>((assets, capacity, count) =>
            pf_prefab_assets(Raw, (uint)part, (pf_asset*)assets, capacity, count));

    /// <summary>Reads the model of an imported prefab, and changes nothing.</summary>
    public Document LoadDocument()
    {
        Check(pf_prefab_document(Raw, out pf_document document));
        return new Document(document);
    }

    /// <summary>Deletes it and its file, as a step that can be undone. The report warns of what used it.</summary>
    public IReadOnlyList<ReportEntry> Delete() => TakeReport(pf_prefab_delete(Raw, out var report), report);

    /// <summary>Moves its file, as a step that can be undone. It saves no changes.</summary>
    public void MoveFile(string path) => Check(pf_prefab_move_file(Raw, Utf8(path)));

    /// <summary>
    /// Gives up this reference. The prefab stays in the cache until <see cref="PrefabCache.UnloadUnused"/>.
    /// </summary>
    public void Dispose()
    {
        Collection.Close();
        Raw.Dispose();
    }

    /// <summary>Whether they are the same prefab.</summary>
    public static bool operator ==(Prefab? left, Prefab? right) => Equals(left, right);
    /// <summary>Whether they are different prefabs.</summary>
    public static bool operator !=(Prefab? left, Prefab? right) => !Equals(left, right);
    /// <inheritdoc/>
    public bool Equals(Prefab? other) =>
        other is not null && LastingId == other.LastingId && Raw.Project == other.Raw.Project;
    /// <inheritdoc/>
    public override bool Equals(object? obj) => Equals(obj as Prefab);
    /// <inheritdoc/>
    public override int GetHashCode() => LastingId.GetHashCode();

    /// <summary>The result of a search, for which finding nothing is no error.</summary>
    internal static Prefab? Found(
        uint status, pf_prefab prefab, NativeHandle origin, pf_report entries, ICollection<ReportEntry>? report)
    {
        if (status == PF_ERROR_NOT_FOUND) return null;
        TakeReport(status, entries, report);
        return new Prefab(prefab, origin);
    }
}
