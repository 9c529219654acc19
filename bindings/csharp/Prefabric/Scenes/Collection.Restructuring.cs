namespace Prefabric;

/// <summary>What <see cref="Collection.Make"/> makes: an instance if it has a prefab, or else an object.</summary>
public sealed class MakeOptions
{
    /// <summary>Null for a root.</summary>
    public SceneObject? Parent { get; set; }

    /// <summary>Empty for a new one. The UUIDs of an instance's members follow from it.</summary>
    public Guid Id { get; set; }

    /// <summary>What to place.</summary>
    public Prefab? Prefab { get; set; }

    /// <summary>Null for the prefab's name, or for "".</summary>
    public string? Name { get; set; }

    /// <summary>Null for the prefab's transform, or for the identity.</summary>
    public LocalTransform? Transform { get; set; }

    /// <summary>A JSON object with values for the prefab's parameters.</summary>
    public string? ParametersJson { get; set; }
}

public sealed unsafe partial class Collection
{
    /// <summary>Makes an object or an instance in one step, with a UUID and parameters that you may choose.</summary>
    public SceneObject Make(MakeOptions options)
    {
        using var arena = new Arena();
        using var none = new pf_prefab();
        pf_prefab prefab = Required(options).Prefab?.Raw ?? none;
        using var lease = prefab.Hold();
        LocalTransform place = options.Transform.GetValueOrDefault();
        var given = new pf_make_options
        {
            struct_size = (uint)sizeof(pf_make_options),
            parent = SceneObject.BitsOf(options.Parent),
            id = options.Id.ToNative(),
            prefab = prefab.DangerousGetHandle(),
            name = arena.Text(options.Name),
            transform = options.Transform.HasValue ? (pf_transform*)&place : null,
            parameters_json = arena.Text(options.ParametersJson),
        };
        ulong made;
        Check(pf_collection_make(Raw, &given, &made));
        return new SceneObject(this, made);
    }

    /// <summary>
    /// Copies subtrees together, each beside its original, so that references among them follow. Returns the copies in
    /// order.
    /// </summary>
    public SceneObject[] Duplicate(IEnumerable<SceneObject> objects)
    {
        ulong[] handles = BitsOf(objects);
        using var beside = new pf_collection();
        fixed (ulong* start = handles) Check(pf_objects_duplicate(Raw, start, (nuint)handles.Length, beside, 0, start));
        return Array.ConvertAll(handles, bits => new SceneObject(this, bits));
    }

    /// <summary>Several subtrees as text, for <see cref="PasteMany"/>.</summary>
    public string Copy(IEnumerable<SceneObject> objects)
    {
        ulong[] handles = BitsOf(objects);
        fixed (ulong* start = handles)
        {
            Check(pf_objects_copy(Raw, start, (nuint)handles.Length, out pf_buffer buffer));
            return System.Text.Encoding.UTF8.GetString(TakeBytes(buffer));
        }
    }

    /// <summary>As <see cref="Paste"/>, for a text with any number of roots.</summary>
    public SceneObject[] PasteMany(string text, SceneObject? parent = null, ICollection<ReportEntry>? report = null)
    {
        byte[] bytes = Utf8(Required(text))!;
        ulong under = SceneObject.BitsOf(parent);
        nuint count;
        fixed (byte* start = bytes)
        {
            uint status = pf_objects_paste(Raw, under, start, (nuint)bytes.Length - 1, &count, out var entries);
            TakeReport(status, entries, report);
        }
        SceneObject[] siblings = GetChildren(under);
        return [.. siblings.Skip(siblings.Length - Length(count))];
    }

    private static ulong[] BitsOf(IEnumerable<SceneObject> objects) =>
        [.. Required(objects).Select(thing => SceneObject.BitsOf(thing))];
}
