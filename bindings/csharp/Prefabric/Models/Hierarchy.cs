namespace Prefabric;

/// <summary>A node: a copy of one in a document, or one for a builder. Parts are known by their index.</summary>
public sealed unsafe class DocumentNode
{
    /// <summary>Its name, or "".</summary>
    public string Name { get; set; } = "";
    /// <summary>Its own flag. An object shows only if its ancestors are visible too.</summary>
    public bool Visible { get; set; } = true;
    /// <summary>Its transform.</summary>
    public LocalTransform Transform { get; set; } = LocalTransform.Identity;
    /// <summary>Its mesh.</summary>
    public int? Mesh { get; set; }
    /// <summary>Its skin.</summary>
    public int? Skin { get; set; }
    /// <summary>Its camera.</summary>
    public int? Camera { get; set; }
    /// <summary>Its light.</summary>
    public int? Light { get; set; }
    /// <summary>What animation channels call its light. Nodes may share one.</summary>
    public int? LightId { get; set; }
    /// <summary>In order. A node may be the child of several, but never its own ancestor.</summary>
    public int[] Children { get; set; } = [];
    /// <summary>These replace the mesh's default morph weights as far as both go.</summary>
    public float[] Weights { get; set; } = [];
    /// <summary>The attributes of its GPU instances, which <see cref="Document.GetInstanceStream"/> decodes.</summary>
    public IReadOnlyList<MeshStream> InstanceStreams { get; private set; } = [];

    internal static DocumentNode From(pf_node raw, string name, MeshStream[] instanceStreams) => new()
    {
        Name = name,
        Visible = raw.visible != 0,
        Transform = *(LocalTransform*)&raw.transform,
        Mesh = OptionalIndex(raw.mesh),
        Skin = OptionalIndex(raw.skin),
        Camera = OptionalIndex(raw.camera),
        Light = OptionalIndex(raw.light),
        LightId = OptionalIndex(raw.light_id),
        Children = ToIndices(raw.children, raw.child_count),
        Weights = ToArray(raw.weights, raw.weight_count),
        InstanceStreams = instanceStreams,
    };

    internal pf_node ToNative(Arena arena)
    {
        var raw = new pf_node { struct_size = (uint)sizeof(pf_node) };
        Check(pf_node_defaults(&raw));
        raw.visible = Flag(Visible);
        *(LocalTransform*)&raw.transform = Transform;
        (raw.mesh, raw.skin, raw.camera) = (Index(Mesh), Index(Skin), Index(Camera));
        (raw.light, raw.light_id) = (Index(Light), Index(LightId));
        raw.children = arena.Indices(Children, out raw.child_count);
        raw.weights = arena.Copy(Weights, out raw.weight_count);
        return raw;
    }
}

/// <summary>A scene of a document.</summary>
public sealed unsafe class DocumentScene
{
    /// <summary>Its name, or "".</summary>
    public string Name { get; set; } = "";
    /// <summary>Whether the document names it as its default scene. If it names none, the first serves.</summary>
    public bool IsDefault { get; set; }
    /// <summary>Its root nodes.</summary>
    public int[] Roots { get; set; } = [];

    internal static DocumentScene From(pf_scene raw, string name) =>
        new() { Name = name, IsDefault = raw.is_default != 0, Roots = ToIndices(raw.roots, raw.root_count) };

    internal pf_scene ToNative(Arena arena)
    {
        var raw = new pf_scene { struct_size = (uint)sizeof(pf_scene), is_default = Flag(IsDefault) };
        raw.roots = arena.Indices(Roots, out raw.root_count);
        return raw;
    }
}

/// <summary>A skin of a document.</summary>
public sealed unsafe class DocumentSkin
{
    /// <summary>Its name, or "".</summary>
    public string Name { get; set; } = "";
    /// <summary>The node at the root of the joints.</summary>
    public int? Skeleton { get; set; }
    /// <summary>Nodes, in the order that the mesh's joint indices count them.</summary>
    public int[] Joints { get; set; } = [];
    /// <summary>One for each joint. A builder takes none for identity matrices.</summary>
    public Mat4[] InverseBindMatrices { get; set; } = [];

    internal static DocumentSkin From(pf_skin raw, string name) => new()
    {
        Name = name,
        Skeleton = OptionalIndex(raw.skeleton),
        Joints = ToIndices(raw.joints, raw.joint_count),
        InverseBindMatrices = ToArray((Mat4*)raw.inverse_bind_matrices, raw.joint_count),
    };

    internal pf_skin ToNative(Arena arena)
    {
        var raw = new pf_skin { struct_size = (uint)sizeof(pf_skin), skeleton = Index(Skeleton) };
        raw.joints = arena.Indices(Joints, out raw.joint_count);
        raw.inverse_bind_matrices = (pf_matrix*)arena.Copy(InverseBindMatrices, out nuint matrices);
        if (matrices != 0 && matrices != raw.joint_count)
            throw new ArgumentException($"The skin has {raw.joint_count} joints and {matrices} inverse bind matrices.");
        return raw;
    }
}
