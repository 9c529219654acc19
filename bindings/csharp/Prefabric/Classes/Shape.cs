using System.Runtime.CompilerServices;

namespace Prefabric;

/// <summary>How a component's C# type maps to its registered struct.</summary>
internal sealed class Shape
{
    // Weak, so that the assembly of a reloaded type can be unloaded.
    private static readonly ConditionalWeakTable<Type, Shape> Known = new();

    private readonly CodecBuilder parts = new();

    private Shape(Type type)
    {
        (Type, Codec) = (type, parts.Build(type));
        Name = Utf8(Codec.Kind)!;
        Check = new LayoutCheck(type, () => Describe(withDefaults: false));
        if (Codec is RecordCodec record) AddIndirect(record, "", 0);
    }

    public Type Type { get; }
    public Codec Codec { get; }
    public byte[] Name { get; }
    public LayoutCheck Check { get; }

    /// <summary>The fields that hold a value's handle or name a prefab, with those of nested classes.</summary>
    public List<(string Path, int Offset, Codec Codec)> Indirect { get; } = [];

    /// <summary>Whether a member, at any depth, reads as null while its target is absent.</summary>
    public bool HoldsReferences => parts.HasReferences;

    public static Shape Of(Type type) => Known.GetValue(Required(type), it => new Shape(it));

    /// <summary>The type first, then those that it reaches.</summary>
    public TypeDefinition[] Describe(bool withDefaults) =>
        [.. parts.Records.Select(record => record.Describe(withDefaults)), .. Reflector.DescribeUsed([.. parts.Plain])];

    public byte[] Write(Transfer transfer, object? value)
    {
        var bytes = new byte[Codec.Size];
        Codec.Write(transfer, value, bytes, 0);
        return bytes;
    }

    private void AddIndirect(RecordCodec record, string prefix, int start)
    {
        foreach (RecordField field in record.Fields)
        {
            if (field.Codec is RecordCodec inner) AddIndirect(inner, $"{prefix}{field.Name}.", start + field.Offset);
            else if (field.Codec is TextCodec or SequenceCodec or PrefabCodec)
                Indirect.Add((prefix + field.Name, start + field.Offset, field.Codec));
        }
    }
}
