namespace Prefabric;

public readonly unsafe partial struct SceneObject
{
    /// <summary>
    /// Moves the subtree into a new prefab, and leaves an instance in its place with the same UUIDs and handles. The
    /// prefab of an instance root is a variant. The report has the map of UUIDs, and the references that stay
    /// overrides.
    /// </summary>
    public Prefab CreatePrefab(PrefabKey key, ICollection<ReportEntry>? report = null)
    {
        TakeReport(pf_prefab_create(Owner, Bits, key.Raw, out var prefab, out var entries), entries, report);
        return new Prefab(prefab, Owner);
    }

    /// <summary>
    /// Makes the instance with this root an instance of another prefab. Members that match keep their UUIDs.
    /// For a nested instance this is an override, with the path "prefab".
    /// </summary>
    public IReadOnlyList<ReportEntry> ReplacePrefab(Prefab prefab) =>
        TakeReport(pf_object_replace_prefab(Owner, Bits, Required(prefab).Raw, out var report), report);

    /// <summary>
    /// Makes the members of the instance with this root the collection's own; completely, also nested ones.
    /// </summary>
    public void Unpack(bool completely = false) =>
        Check(pf_object_unpack(Owner, Bits, Flag(completely, PF_UNPACK_COMPLETELY)));

    /// <summary>Lists the overrides on it and below.</summary>
    public IReadOnlyList<ReportEntry> ListOverrides() =>
        TakeReport(pf_override_list(Owner, Bits, out var report), report);

    /// <summary>Moves the overrides on it and below into its instance's prefab.</summary>
    public IReadOnlyList<ReportEntry> Apply()
    {
        using var none = new pf_prefab();
        return TakeReport(pf_override_apply_all(Owner, Bits, none, out var report), report);
    }

    /// <summary>Moves the overrides on it and below down to <paramref name="target"/>.</summary>
    public IReadOnlyList<ReportEntry> Apply(Prefab target) =>
        TakeReport(pf_override_apply_all(Owner, Bits, Required(target).Raw, out var report), report);

    /// <summary>Deletes the overrides on it and below, additions included, except where it stands itself.</summary>
    public void Revert() => Check(pf_override_revert_all(Owner, Bits));

    /// <summary>Plays a clip, as runtime writes, onto the first instantiation of a document at or below it.</summary>
    public void Animate(Document document, int animation, float seconds) =>
        Check(pf_document_animate(Required(document).Raw, Index(animation), seconds, Owner, Bits));
}
