using System.Collections;

namespace Prefabric;

/// <summary>What is stored as an array or list of another codec's kind.</summary>
internal abstract unsafe class SequenceCodec(string container, Codec element) : Codec($"{container}<{element.Kind}>")
{
    private readonly byte[] elementKind = Utf8(element.Kind)!;

    public Codec Element { get; } = element;

    /// <summary>Whether its elements have identity.</summary>
    public bool IsList { get; } = container == "list";

    public override void Write(Transfer transfer, object? value, byte[] bytes, int start)
    {
        IList items = ItemsOf(transfer, value);
        int count = items.Count, size = Element.Size;
        var packed = new byte[checked(count * size)];
        for (int index = 0; index < count; index++)
            using (transfer.Enter(index)) Element.Write(transfer, items[index], packed, index * size);
        ulong made;
        fixed (byte* first = packed)
            transfer.Check(
                pf_value_from_array(transfer.Types.Raw, elementKind, first, (nuint)size, (nuint)count, &made));
        PutHandle(transfer.Own(made), bytes, start);
    }

    public override object? Read(Transfer transfer, byte[] bytes, int start)
    {
        byte[] packed = Unpack(transfer, bytes, start);
        var items = new object?[packed.Length / Element.Size];
        for (int index = 0; index < items.Length; index++)
            using (transfer.Enter(index)) items[index] = Element.Read(transfer, packed, index * Element.Size);
        return FromItems(transfer, items);
    }

    public override string? ToJson(Transfer transfer, object? value)
    {
        var parts = new List<string>();
        foreach (object? item in value == null ? Array.Empty<object>() : ItemsOf(transfer, value))
            using (transfer.Enter(parts.Count)) parts.Add(Element.ToJson(transfer, item) ?? "null");
        return $"[{string.Join(", ", parts)}]";
    }

    /// <summary>The bytes of the elements of the value whose handle is at <paramref name="start"/>.</summary>
    public byte[] Unpack(Transfer transfer, byte[] bytes, int start)
    {
        var (types, bits, size) = (transfer.Types.Raw, HandleAt(bytes, start), (nuint)Element.Size);
        nuint count;
        transfer.Check(pf_value_array(types, bits, elementKind, null, size, 0, &count));
        var packed = new byte[Length(count * size)];
        fixed (byte* first = packed)
            transfer.Check(pf_value_array(types, bits, elementKind, first, size, count, &count));
        return packed;
    }

    protected abstract IList ItemsOf(Transfer transfer, object? value);

    protected abstract object? FromItems(Transfer transfer, object?[] items);
}

/// <summary>A List or a C# array.</summary>
internal sealed class ListCodec(Type type, string container, Codec element) : SequenceCodec(container, element)
{
    protected override IList ItemsOf(Transfer transfer, object? value) => (IList)transfer.NotNull(value);

    protected override object? FromItems(Transfer transfer, object?[] items)
    {
        if (type.IsArray)
        {
            Array array = Reflected.NewArray(type, items.Length);
            for (int index = 0; index < items.Length; index++) array.SetValue(items[index], index);
            return array;
        }
        IList list = Reflected.NewList(type);
        Type held = type.GetGenericArguments()[0];
        bool takesNull = !held.IsValueType || Nullable.GetUnderlyingType(held) != null;
        foreach (object? item in items) list.Add(item ?? (takesNull ? null : Reflected.Zeroed(held)));
        return list;
    }
}

/// <summary>
/// What is declared with a question mark: an array of no element or one. With a flag beside the value instead, a
/// prefab that became null would hide an instance's override.
/// </summary>
internal sealed class OptionalCodec(Codec element) : SequenceCodec("array", element)
{
    protected override IList ItemsOf(Transfer transfer, object? value) =>
        value == null ? Array.Empty<object>() : new[] { value };

    protected override object? FromItems(Transfer transfer, object?[] items) => items.Length <= 1
        ? items.FirstOrDefault()
        : throw transfer.Misfit($"holds {items.Length} values, but its C# type has room for one");
}
