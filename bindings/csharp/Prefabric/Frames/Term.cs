namespace Prefabric;

/// <summary>
/// A type, or a field of one, that a query asks of each object. Of several components of the type it gives the first.
/// </summary>
public readonly struct Term
{
    private readonly DataId? id;
    private readonly uint flags;

    private Term(DataId id, uint flags) => (this.id, this.flags) = (Required(id), flags);

    internal DataId Id => id ?? throw new ArgumentException("A default Term names nothing.");

    internal bool IsWritable => (flags & PF_TERM_WRITE) != 0;

    /// <summary>Objects must have it, unless it is optional.</summary>
    public static Term Read(DataId id, bool optional = false) => new(id, Flag(optional, PF_TERM_OPTIONAL));

    /// <summary>As <see cref="Read"/>, and you may make runtime writes to it.</summary>
    public static Term Write(DataId id, bool optional = false) =>
        new(id, PF_TERM_WRITE | Flag(optional, PF_TERM_OPTIONAL));

    /// <summary>Only objects without this component match.</summary>
    public static Term Without(DataId type) => new(type, PF_TERM_WITHOUT);

    internal unsafe pf_term ToNative(TypeRegistry types) =>
        new() { struct_size = (uint)sizeof(pf_term), flags = flags, data = Id.In(types), size = Id.Size };
}
