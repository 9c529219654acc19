namespace Prefabric;

/// <summary>
/// Pairs of a non-zero 32-bit UID and a non-zero 64-bit entity, and the highest UID that has been issued.
/// </summary>
public sealed unsafe class UidRegistry : IDisposable
{
    private readonly pf_uids raw;

    /// <summary>Makes an empty registry whose entities are numbers of your own.</summary>
    public UidRegistry() => Check(pf_uids_create(out raw));

    /// <summary>
    /// Opens the registry of a scene, which goes into its save games. Its entities are <see cref="Handle.Bits"/>.
    /// </summary>
    public UidRegistry(Collection scene) => Check(pf_uids_attach(Required(scene).Raw, out raw));

    /// <summary>
    /// The highest UID that has been issued or registered. It cannot be set below one that is registered.
    /// </summary>
    public uint Max
    {
        get
        {
            uint max;
            Check(pf_uids_max(raw, &max));
            return max;
        }
        set => Check(pf_uids_set_max(raw, value));
    }

    /// <summary>
    /// The entity's UID, which is issued if it has none. With no entity, a number is issued and not registered.
    /// </summary>
    public uint Assign(ulong entity = 0)
    {
        uint uid;
        Check(pf_uids_assign(raw, entity, &uid));
        return uid;
    }

    /// <summary>Pairs an entity with a UID that no other has, and releases the entity's earlier one.</summary>
    public void Register(ulong entity, uint uid) => Check(pf_uids_register(raw, entity, uid));

    /// <summary>The entity that has a UID, or null.</summary>
    public ulong? FindEntity(uint uid)
    {
        ulong entity;
        Check(pf_uids_find_entity(raw, uid, &entity));
        return entity == 0 ? null : entity;
    }

    /// <summary>The UID of an entity, or null.</summary>
    public uint? FindUid(ulong entity)
    {
        uint uid;
        Check(pf_uids_find_uid(raw, entity, &uid));
        return uid == 0 ? null : uid;
    }

    /// <summary>The registered UIDs in rising order, with those of absent objects.</summary>
    public uint[] List() => ReadList<uint>((items, capacity, count) => pf_uids_list(raw, items, capacity, count));

    /// <summary>Removes the pair that has this UID, if there is one. The number is not issued again.</summary>
    public void Release(uint uid) => Check(pf_uids_release(raw, uid));

    /// <summary>Removes every pair, and keeps <see cref="Max"/>.</summary>
    public void Reset() => Check(pf_uids_reset(raw));

    /// <summary>Gives up this reference. A scene keeps its pairs.</summary>
    public void Dispose() => raw.Dispose();
}
