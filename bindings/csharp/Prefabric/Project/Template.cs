namespace Prefabric;

/// <summary>An object or component of a <see cref="Template"/>.</summary>
public sealed unsafe class TemplateMember
{
    internal TemplateMember(pf_template_member raw)
    {
        (Id, Name) = (raw.id.ToGuid(), Text(raw.name));
        (Parent, Column, Row) = (OptionalIndex(raw.parent), OptionalIndex(raw.column), (int)raw.row);
    }

    /// <summary>Its UUID in the prefab.</summary>
    public Guid Id { get; }
    /// <summary>Its name or, for a component, the name of its type.</summary>
    public string Name { get; }
    /// <summary>The index of its parent or, for a component, of its object; null for the root.</summary>
    public int? Parent { get; }
    /// <summary>
    /// Where its bytes are: zero for an object, and null for a component whose type is not registered.
    /// </summary>
    public int? Column { get; }
    /// <summary>Its row in that column. An object has the same row in column one.</summary>
    public int Row { get; }
}

/// <summary>The structs of one type in a <see cref="Template"/>.</summary>
public sealed unsafe class TemplateColumn
{
    private readonly byte[] bytes;
    // It keeps the values in the bytes alive.
    private readonly pf_template template;
    // As it was then, since a template does not follow a change of types.
    private readonly RegisteredLayout layout;

    internal TemplateColumn(pf_template_column raw, pf_template template, TypeRegistry types)
    {
        this.template = template;
        (TypeName, Size) = (Text(raw.type_name), Length(raw.size));
        layout = new RegisteredLayout(types, TypeName);
        bytes = Calls.ToArray((byte*)raw.data, raw.size * raw.count);
        Owners = ToIndices(raw.owners, raw.count);
        References = Array.ConvertAll(Calls.ToArray(raw.references, raw.reference_count), Length);
        IndirectReferences =
            Array.ConvertAll(Calls.ToArray(raw.indirect_references, raw.indirect_reference_count), Length);
    }

    /// <summary>The name of the type.</summary>
    public string TypeName { get; }
    /// <summary>The size of one struct.</summary>
    public int Size { get; }
    /// <summary>For each row, the index of the member that is its object.</summary>
    public IReadOnlyList<int> Owners { get; }
    /// <summary>
    /// The byte offsets of the references that are not null. Each holds the index of a member plus one.
    /// </summary>
    public IReadOnlyList<int> References { get; }
    /// <summary>The byte offsets of the values that may hold such references.</summary>
    public IReadOnlyList<int> IndirectReferences { get; }

    /// <summary>Copies the bytes of the structs.</summary>
    public byte[] ToBytes() => ToStructs<byte>();

    /// <summary>Copies the structs. The values in them live until the template is disposed.</summary>
    public T[] ToArray<T>() where T : unmanaged
    {
        string name = Kinds.Of(typeof(T));
        if (name != TypeName || sizeof(T) != Size)
            throw new PrefabricException(
                ErrorCode.WrongType, $"the column holds {TypeName} of {Size} bytes, not {name} of {sizeof(T)}");
        LayoutCheck<T>.Against(layout);
        return ToStructs<T>();
    }

    private T[] ToStructs<T>() where T : unmanaged
    {
        using var lease = template.Hold();
        fixed (byte* start = bytes) return Calls.ToArray((T*)start, (nuint)(bytes.Length / sizeof(T)));
    }
}

/// <summary>
/// A prefab with all its nesting and overrides resolved, for spawning into storage of your own. It never changes.
/// </summary>
public sealed unsafe class Template : IDisposable
{
    private readonly pf_template raw;

    internal Template(pf_template flat, TypeRegistry types)
    {
        raw = flat;
        using var lease = flat.Hold();
        pf_template_member[] members = ReadList<pf_template_member>((items, capacity, count) =>
            pf_template_members(flat, items, (nuint)sizeof(pf_template_member), capacity, count));
        pf_template_column[] columns = ReadList<pf_template_column>((items, capacity, count) =>
            pf_template_columns(flat, items, (nuint)sizeof(pf_template_column), capacity, count));
        Members = Array.ConvertAll(members, member => new TemplateMember(member));
        Columns = Array.ConvertAll(columns, column => new TemplateColumn(column, flat, types));
    }

    /// <summary>The objects and components, depth first, with each object's components before its children.</summary>
    public IReadOnlyList<TemplateMember> Members { get; }

    /// <summary>Column zero holds <see cref="LocalTransform"/>, and column one <see cref="LocalVisibility"/>.</summary>
    public IReadOnlyList<TemplateColumn> Columns { get; }

    /// <summary>A field of the member at an index, as JSON. References are UUIDs in the prefab.</summary>
    public string GetJson(int member, string path = "") =>
        ReadText((text, capacity, length) =>
            pf_template_get_json(raw, Index(member), Utf8(path), text, capacity, length));

    /// <summary>Frees it.</summary>
    public void Dispose() => raw.Dispose();
}
