namespace Prefabric;

/// <summary>One attribute of a primitive's vertices, or of a node's GPU instances.</summary>
public sealed unsafe class MeshStream
{
    internal MeshStream(pf_stream raw) =>
        (Name, MorphTarget, Components, ElementCount) =
        (Text(raw.name), OptionalIndex(raw.morph_target), (int)raw.components, Length(raw.element_count));

    /// <summary>Such as "POSITION", "TEXCOORD_0" or "JOINTS_0".</summary>
    public string Name { get; }
    /// <summary>The morph target whose displacements these are, or null.</summary>
    public int? MorphTarget { get; }
    /// <summary>The floats in each element, such as 3 for a position.</summary>
    public int Components { get; }
    /// <summary>The number of elements.</summary>
    public int ElementCount { get; }
}

/// <summary>A part of a mesh with one material.</summary>
public sealed class MeshPrimitive
{
    internal MeshPrimitive(pf_primitive raw, MeshStream[] streams) =>
        (Topology, Material, VertexCount, IndexCount, Streams) =
        ((int)raw.topology, OptionalIndex(raw.material), Length(raw.vertex_count), Length(raw.index_count), streams);

    /// <summary>
    /// As in glTF and OpenGL: 0 points, 1 lines, 2 line loop, 3 line strip, 4 triangles, 5 strip, 6 fan.
    /// </summary>
    public int Topology { get; }
    /// <summary>An index among the materials of the mesh's document, or null.</summary>
    public int? Material { get; }
    /// <summary>Every stream has at least this many elements.</summary>
    public int VertexCount { get; }
    /// <summary>Zero if the vertices are drawn in order.</summary>
    public int IndexCount { get; }
    /// <summary>The vertex attributes, and those of every morph target.</summary>
    public IReadOnlyList<MeshStream> Streams { get; }
}

/// <summary>A reference to a mesh, which lives until its last reference, document and user are gone.</summary>
public sealed unsafe class DocumentMesh : IDisposable
{
    /// <summary>
    /// Makes a mesh with no geometry, for a builder. Keep that yourself, and name it with <see cref="Tag"/>.
    /// </summary>
    public DocumentMesh(string? name = null, float[]? weights = null, string? extras = null)
    {
        fixed (float* start = weights)
        {
            Check(pf_mesh_create(Utf8(name), Utf8(extras), start, (nuint)(weights?.Length ?? 0), out pf_mesh mesh));
            Raw = mesh;
        }
    }

    internal DocumentMesh(pf_mesh mesh) => Raw = mesh;

    internal pf_mesh Raw { get; }

    /// <summary>Its name, or "".</summary>
    public string Name => ReadText((text, capacity, length) => pf_mesh_text(Raw, PF_TEXT_NAME, text, capacity, length));

    /// <summary>The JSON that the source attached to it, or "".</summary>
    public string Extras =>
        ReadText((text, capacity, length) => pf_mesh_text(Raw, PF_TEXT_EXTRAS, text, capacity, length));

    /// <summary>
    /// A number of yours, such as the ID of the uploaded geometry. Every user of the mesh sees it. It is not saved.
    /// </summary>
    public ulong Tag
    {
        get => Describe().handle;
        set => Check(pf_mesh_set_handle(Raw, value));
    }

    /// <summary>The number of primitives.</summary>
    public int PrimitiveCount => (int)Describe().primitive_count;

    /// <summary>The default weight of each morph target.</summary>
    public float[] GetWeights()
    {
        using var lease = Raw.Hold();
        pf_mesh_info info = Describe();
        return ToArray(info.weights, info.morph_target_count);
    }

    /// <summary>Describes a primitive, also when its geometry cannot be read.</summary>
    public MeshPrimitive GetPrimitive(int index)
    {
        using var lease = Raw.Hold();
        pf_primitive primitive = Describe(index);
        return new MeshPrimitive(primitive, Tabulate(primitive.stream_count, position =>
        {
            var stream = new pf_stream { struct_size = (uint)sizeof(pf_stream) };
            Check(pf_mesh_stream(Raw, Index(index), position, &stream));
            return new MeshStream(stream);
        }));
    }

    /// <summary>Decodes a stream of a primitive's vertices, or of a morph target, into packed floats.</summary>
    public float[] GetStream(int primitive, string name, int? morphTarget = null) =>
        ReadList<float>((floats, capacity, count) =>
            pf_mesh_read_stream(Raw, Index(primitive), Utf8(name), Index(morphTarget), floats, capacity, count));

    /// <summary>Decodes the indices of a primitive.</summary>
    public uint[] GetIndices(int primitive) =>
        ReadList<uint>((indices, capacity, count) =>
            pf_mesh_read_indices(Raw, Index(primitive), indices, capacity, count));

    /// <summary>Gives up this reference.</summary>
    public void Dispose() => Raw.Dispose();

    /// <summary>Two opposite corners of the box around its vertices, before morphing and skinning.</summary>
    public (Vec3 Least, Vec3 Most) GetBounds()
    {
        pf_bounds bounds;
        Check(pf_mesh_bounds(Raw, &bounds));
        return (*(Vec3*)bounds.least, *(Vec3*)bounds.most);
    }

    private pf_mesh_info Describe()
    {
        var info = new pf_mesh_info { struct_size = (uint)sizeof(pf_mesh_info) };
        Check(pf_mesh_describe(Raw, &info));
        return info;
    }

    private pf_primitive Describe(int index)
    {
        var primitive = new pf_primitive { struct_size = (uint)sizeof(pf_primitive) };
        Check(pf_mesh_primitive(Raw, Index(index), &primitive));
        return primitive;
    }
}
