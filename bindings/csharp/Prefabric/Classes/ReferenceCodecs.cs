namespace Prefabric;

/// <summary>A <see cref="SceneObject"/> or <see cref="SceneComponent"/>. One that is absent reads as null.</summary>
internal sealed class ThingCodec(HandleKind expected) : Codec("ref")
{
    public override void Write(Transfer transfer, object? value, byte[] bytes, int start) =>
        PutHandle(HandleOf(value).Bits, bytes, start);

    // Reflection turns null into the default struct for a member that is not nullable.
    public override object? Read(Transfer transfer, byte[] bytes, int start)
    {
        var handle = new Handle(HandleAt(bytes, start));
        if (handle.IsNull || transfer.Component?.Collection is not { } collection) return null;
        HandleKind found = collection.KindOf(handle);
        if (found == HandleKind.Dead) return null;
        if (found != expected) throw transfer.Misfit($"names a Scene{found}, not a Scene{expected}");
        return found == HandleKind.Object
            ? new SceneObject(collection, handle.Bits)
            : (object)new SceneComponent(collection, handle.Bits);
    }

    public override string? ToJson(Transfer transfer, object? value) =>
        HandleOf(value).IsNull ? null : throw transfer.Refusal("is a reference, which can have no default");

    private static Handle HandleOf(object? value) => value switch
    {
        SceneObject thing => thing.Handle,
        SceneComponent thing => thing.Handle,
        _ => default,
    };
}

/// <summary>A <see cref="Prefab"/>, which reading loads. One that is missing reads as null.</summary>
internal sealed class PrefabCodec() : Codec("prefab")
{
    private readonly GuidCodec id = new("prefab");

    public override int Size => id.Size;

    public override int Align => id.Align;

    public override void Write(Transfer transfer, object? value, byte[] bytes, int start) =>
        id.Write(transfer, IdOf(value), bytes, start);

    public override object? Read(Transfer transfer, byte[] bytes, int start) =>
        (Guid)id.Read(transfer, bytes, start)! == Guid.Empty ? null : transfer.FindPrefab();

    public override string? ToJson(Transfer transfer, object? value) => id.ToJson(transfer, IdOf(value));

    private static Guid IdOf(object? value) => (value as Prefab)?.LastingId ?? Guid.Empty;
}
