namespace Prefabric;

public sealed partial class TypeRegistry
{
    /// <summary>
    /// The ID of a struct. Every object has a <see cref="LocalTransform"/>, a <see cref="LocalVisibility"/> and a
    /// <see cref="WorldTransform"/>.
    /// </summary>
    public DataId<T> IdOf<T>() where T : unmanaged => new(this, Kinds.Of(typeof(T)), "", null);

    /// <summary>The ID of a type, such as "pf.Disabled", for the calls that touch no value.</summary>
    public DataId IdOf(string typeName) => new(this, typeName, "", (nuint)Measure(Required(typeName)).Size);

    /// <summary>
    /// The ID of a field, such as "Armour.Weight", that is not itself a struct. Give its kind if
    /// <typeparamref name="TField"/> does not say it.
    /// </summary>
    public DataId<TField> IdOf<T, TField>(string field, string? kind = null)
        where T : unmanaged where TField : unmanaged => IdOf<TField>(Kinds.Of(typeof(T)), field, kind);

    /// <summary>As <see cref="IdOf{T, TField}"/>, for a type that needs no C# struct.</summary>
    public DataId<TField> IdOf<TField>(string typeName, string field, string? kind = null) where TField : unmanaged
    {
        var id = new DataId<TField>(this, typeName, field, kind);
        // The library compares only sizes, so it would let a float be read as an int.
        string asked = kind ?? Kinds.Of(typeof(TField)), registered = KindAt(typeName, field);
        if (asked != registered)
            throw new PrefabricException(ErrorCode.WrongType, $"{id} is of kind {registered}, not {asked}");
        return id;
    }

    private string KindAt(string typeName, string path)
    {
        string kind = typeName;
        foreach (string step in path.Split(['.'], StringSplitOptions.RemoveEmptyEntries))
        {
            string[] parts = step.Split('[');
            kind = Find(kind)?.Fields.Find(field => field.Name == parts[0])?.Kind
                ?? throw new PrefabricException(ErrorCode.NotFound, $"{typeName} has no field {path}");
            if (parts.Length > 1) kind = kind.Split('[')[0];
        }
        return kind;
    }
}
