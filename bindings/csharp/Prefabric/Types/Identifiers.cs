namespace Prefabric;

/// <summary>
/// An object or a component, apart from its collection; the default is null. This is what a field of kind ref holds.
/// It never names a different thing, and does not keep its target alive.
/// </summary>
/// <param name="Bits">The handle as the C interface knows it.</param>
public readonly record struct Handle(ulong Bits)
{
    /// <summary>Whether it is the null handle.</summary>
    public bool IsNull => Bits == 0;
}

/// <summary>
/// A field of kind uuid or prefab. It converts to and from a <see cref="Guid"/> with the same text, which cannot be a
/// field itself because it keeps its bytes in another order.
/// </summary>
public readonly unsafe struct Uuid : IEquatable<Uuid>
{
    private readonly pf_uuid bytes;

    /// <summary>The UUID with the same text.</summary>
    public Uuid(Guid id) => bytes = id.ToNative();

    /// <summary>The UUID with the same text.</summary>
    public static implicit operator Uuid(Guid id) => new(id);

    /// <summary>The Guid with the same text.</summary>
    public static implicit operator Guid(Uuid id) => id.ToGuid();

    /// <summary>The Guid with the same text.</summary>
    public Guid ToGuid() => bytes.ToGuid();

    /// <summary>
    /// The UUID that a member has in a new instance. The root is the exception: it takes the instance's.
    /// </summary>
    public static Guid Derive(Guid instance, Guid inPrefab)
    {
        pf_uuid id;
        Check(pf_uuid_derive(instance.ToNative(), inPrefab.ToNative(), &id));
        return id.ToGuid();
    }

    /// <inheritdoc/>
    public bool Equals(Uuid other) => ToGuid() == other.ToGuid();
    /// <inheritdoc/>
    public override bool Equals(object? obj) => obj is Uuid other && Equals(other);
    /// <inheritdoc/>
    public override int GetHashCode() => ToGuid().GetHashCode();
    /// <inheritdoc/>
    public override string ToString() => ToGuid().ToString();
}

/// <summary>A field of kind asset; the default is none.</summary>
/// <param name="Source">The model.</param>
/// <param name="Item">The mesh, skin or clip in it.</param>
public readonly record struct Asset(Uuid Source, Uuid Item);

/// <summary>Where a thing comes from, one level down.</summary>
/// <param name="ObjectId">Its UUID in that prefab; empty for a placeholder.</param>
/// <param name="ResourceId">The prefab's UUID.</param>
public readonly record struct Link(Guid ObjectId, Guid ResourceId)
{
    internal static Link? From(pf_link raw)
    {
        var link = new Link(raw.object_id.ToGuid(), raw.resource_id.ToGuid());
        return link == default ? null : link;
    }

    internal pf_link ToNative() => new() { object_id = ObjectId.ToNative(), resource_id = ResourceId.ToNative() };
}
