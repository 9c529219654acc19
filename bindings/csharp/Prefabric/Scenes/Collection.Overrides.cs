namespace Prefabric;

/// <summary>Where a value comes from.</summary>
public readonly struct Provenance
{
    internal Provenance(pf_provenance raw) =>
        (Layer, IsOverride, Prefab) =
            ((LayerKind)raw.layer, (raw.flags & PF_PROVENANCE_OVERRIDE) != 0, Link.From(raw.prefab));

    /// <summary>The strongest layer that sets it.</summary>
    public LayerKind Layer { get; }
    /// <summary>Whether it is an override. An own thing's value and an instance root's placement are not.</summary>
    public bool IsOverride { get; }
    /// <summary>The outermost prefab that sets it, and the thing's UUID there; null if none does.</summary>
    public Link? Prefab { get; }
}

// An override or orphan is named by the Id, Attribute and Path of its ReportEntry.
public sealed unsafe partial class Collection
{
    /// <summary>Lists what this collection changes in its instances.</summary>
    public IReadOnlyList<ReportEntry> ListOverrides() => TakeReport(pf_override_list(Raw, 0, out var report), report);

    /// <summary>Moves one override, named as its entry names it, into its instance's prefab.</summary>
    public IReadOnlyList<ReportEntry> ApplyOverride(Guid id, AttributeKind attribute, string? path = null)
    {
        using var none = new pf_prefab();
        uint status = pf_override_apply(Raw, id.ToNative(), (uint)attribute, Utf8(path), none, out var report);
        return TakeReport(status, report);
    }

    /// <summary>Moves one override, named as its entry names it, down to <paramref name="target"/>.</summary>
    public IReadOnlyList<ReportEntry> ApplyOverride(Guid id, AttributeKind attribute, string? path, Prefab target)
    {
        pf_prefab into = Required(target).Raw;
        uint status = pf_override_apply(Raw, id.ToNative(), (uint)attribute, Utf8(path), into, out var report);
        return TakeReport(status, report);
    }

    /// <summary>Deletes one override, named as its entry names it. A removed member comes back with its UUID.</summary>
    public void RevertOverride(Guid id, AttributeKind attribute, string? path = null) =>
        Check(pf_override_revert(Raw, id.ToNative(), (uint)attribute, Utf8(path)));

    /// <summary>
    /// Lists what it holds that cannot take effect. Each is kept, saved, and comes back when its cause goes.
    /// </summary>
    public IReadOnlyList<ReportEntry> ListOrphans() => TakeReport(pf_orphan_list(Raw, out var report), report);

    /// <summary>
    /// Deletes one orphan, named as its entry names it. With no attribute, it takes every orphan with that ID.
    /// </summary>
    public void PruneOrphan(Guid id, AttributeKind attribute = AttributeKind.None, string? path = null) =>
        Check(pf_orphan_prune(Raw, id.ToNative(), (uint)attribute, Utf8(path)));

    /// <summary>
    /// Deletes and reports the orphans. Those that wait for a missing prefab or type stay, unless included.
    /// </summary>
    public IReadOnlyList<ReportEntry> PruneOrphans(bool includeMissing = false) =>
        TakeReport(pf_orphan_prune_all(Raw, Flag(includeMissing, PF_PRUNE_MISSING), out var report), report);

    /// <summary>
    /// Makes an orphan take effect on <paramref name="target"/>, and if given on its field
    /// <paramref name="targetPath"/>.
    /// </summary>
    public void ReattachOrphan(
        Guid id, AttributeKind attribute, string? path, Handle target, string? targetPath = null) =>
        Check(pf_orphan_reattach(Raw, id.ToNative(), (uint)attribute, Utf8(path), target.Bits, Utf8(targetPath)));

    /// <summary>Which layer supplies an attribute of an object or component. The path is for a field.</summary>
    public Provenance GetProvenance(Handle thing, AttributeKind attribute, string? path = null)
    {
        var provenance = new pf_provenance { struct_size = (uint)sizeof(pf_provenance) };
        Check(pf_handle_provenance(Raw, thing.Bits, (uint)attribute, Utf8(path), &provenance));
        return new Provenance(provenance);
    }

    /// <summary>The value that an attribute would revert to, as JSON.</summary>
    public string GetInheritedJson(Handle thing, AttributeKind attribute, string? path = null) =>
        ReadText((text, capacity, length) =>
            pf_handle_inherited_json(Raw, thing.Bits, (uint)attribute, Utf8(path), text, capacity, length));

    /// <summary>Lists the prefabs that a thing comes through, from its instance's to the one that owns it.</summary>
    public IReadOnlyList<ReportEntry> ListPrefabs(Handle thing) =>
        TakeReport(pf_handle_prefabs(Raw, thing.Bits, out var report), report);

    internal Guid IdOf(Handle thing)
    {
        pf_uuid id;
        Check(pf_handle_id(Raw, thing.Bits, &id));
        return id.ToGuid();
    }

    internal Link? LinkOf(Handle thing)
    {
        pf_link link;
        Check(pf_handle_link(Raw, thing.Bits, &link));
        return Link.From(link);
    }
}
