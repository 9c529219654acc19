namespace Prefabric;

/// <summary>Copies values of one C# type to and from the bytes of its kind.</summary>
internal abstract class Codec(string kind)
{
    public string Kind { get; } = kind;

    /// <summary>A handle's size and alignment, unless overridden.</summary>
    public virtual int Size => sizeof(ulong);

    public virtual int Align => Layout.LargestAlign;

    public abstract void Write(Transfer transfer, object? value, byte[] bytes, int start);

    public abstract object? Read(Transfer transfer, byte[] bytes, int start);

    /// <summary>The value as a field's default, or null if its kind takes none from C#.</summary>
    public abstract string? ToJson(Transfer transfer, object? value);

    protected static ulong HandleAt(byte[] bytes, int start) => BitConverter.ToUInt64(bytes, start);

    protected static void PutHandle(ulong bits, byte[] bytes, int start) =>
        BitConverter.GetBytes(bits).CopyTo(bytes, start);
}

/// <summary>An unmanaged type, whose bytes are those of its kind.</summary>
internal sealed class PlainCodec(Type type, string kind, TypeDefinition[] definitions) : Codec(kind)
{
    private readonly Layout layout = Layout.Of(type);

    public override int Size => layout.Size;

    public override int Align => layout.Align;

    public override void Write(Transfer transfer, object? value, byte[] bytes, int start) =>
        Layout.Write(value!, bytes, start);

    public override object? Read(Transfer transfer, byte[] bytes, int start) => Layout.Read(type, bytes, start);

    public override string? ToJson(Transfer transfer, object? value)
    {
        var bytes = new byte[Size];
        Write(transfer, value, bytes, 0);
        try { return DefaultsJson.Of(Kind, bytes, definitions); }
        catch (PrefabricException refusal) { throw transfer.Refusal($"cannot be a default: {refusal.Message}"); }
    }
}

/// <summary>A Guid, which keeps its bytes in another order than a UUID.</summary>
internal sealed class GuidCodec(string kind) : Codec(kind)
{
    private readonly PlainCodec uuid = new(typeof(Uuid), kind, []);

    public override int Size => uuid.Size;

    public override int Align => uuid.Align;

    public override void Write(Transfer transfer, object? value, byte[] bytes, int start) =>
        uuid.Write(transfer, new Uuid((Guid)value!), bytes, start);

    public override object? Read(Transfer transfer, byte[] bytes, int start) =>
        ((Uuid)uuid.Read(transfer, bytes, start)!).ToGuid();

    public override string? ToJson(Transfer transfer, object? value) => uuid.ToJson(transfer, new Uuid((Guid)value!));
}

/// <summary>A string.</summary>
internal sealed unsafe class TextCodec() : Codec("string")
{
    public override void Write(Transfer transfer, object? value, byte[] bytes, int start)
    {
        ulong made;
        Check(pf_value_from_text(Encoded(transfer, transfer.NotNull(value)), &made));
        PutHandle(transfer.Own(made), bytes, start);
    }

    public override object? Read(Transfer transfer, byte[] bytes, int start) =>
        new Value(HandleAt(bytes, start)).ToText();

    public override string? ToJson(Transfer transfer, object? value)
    {
        var bytes = new byte[Size];
        Write(transfer, value ?? "", bytes, 0);
        return new Value(HandleAt(bytes, 0)).ToJson(DefaultsJson.BuiltIns, Kind);
    }

    private static byte[]? Encoded(Transfer transfer, object text)
    {
        try { return Utf8((string)text); }
        catch (ArgumentException refusal) { throw transfer.Refusal($"cannot be stored: {refusal.Message}"); }
    }
}
