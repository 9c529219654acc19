namespace Prefabric;

/// <summary>
/// Stands for a type, or a field of one, in the collections that use one registry. Get it once from
/// <see cref="TypeRegistry.IdOf(string)"/>, and again after the type has changed.
/// </summary>
public unsafe class DataId
{
    private readonly string text;
    private readonly byte[]? typeName, field;
    private readonly long layout;
    // The stamp of the registry when the ID was last found to be valid in it.
    private long validAt;

    internal DataId(TypeRegistry types, string typeName, string field, nuint size)
    {
        (this.typeName, this.field, Size) = (Utf8(Required(typeName)), Utf8(Required(field)), size);
        text = field.Length == 0 ? typeName : $"{typeName}.{field}";
        layout = RegisteredLayout.NumberOf(types, this.typeName);
        Bits = LookUp(types);
    }

    internal ulong Bits { get; }

    internal nuint Size { get; }

    /// <summary>The name of the type, and the path of the field.</summary>
    public override string ToString() => text;

    /// <summary>
    /// The bits, if they still mean the same. The library would take those of another registry for some other type,
    /// and cannot see that a C# struct is older than a type of the same size.
    /// </summary>
    internal ulong In(TypeRegistry types)
    {
        long stamp = types.State.Stamp;
        if (Volatile.Read(ref validAt) == stamp) return Bits;
        Validate(types);
        Volatile.Write(ref validAt, stamp);
        return Bits;
    }

    private void Validate(TypeRegistry types)
    {
        if (layout != 0 && RegisteredLayout.NumberOf(types, typeName) == layout) return;
        if (LookUp(types) != Bits)
            throw new PrefabricException(
                ErrorCode.WrongType, $"the ID of {text} is from another registry, or from before the type changed");
        CheckLayout(types);
    }

    private protected virtual void CheckLayout(TypeRegistry types) { }

    private ulong LookUp(TypeRegistry types)
    {
        ulong bits;
        Check(pf_types_data_id(types.Raw, typeName, field, &bits));
        return bits;
    }
}

/// <summary>The ID of a type or a field whose values are a <typeparamref name="T"/>.</summary>
public sealed class DataId<T> : DataId where T : unmanaged
{
    private readonly string? kind;

    internal DataId(TypeRegistry types, string typeName, string field, string? kind)
        : base(types, typeName, field, Kind<T>.Size)
    {
        this.kind = kind;
        CheckLayout(types);
    }

    private protected override void CheckLayout(TypeRegistry types) => LayoutCheck<T>.Against(types, kind);
}
