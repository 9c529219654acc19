namespace Prefabric;

/// <summary>
/// Collects the parts of a document, for a format that you read yourself. Each Add copies its input and returns the new
/// part's index. A part may refer to one that is added later.
/// </summary>
public sealed unsafe class DocumentBuilder : IDisposable
{
    private readonly pf_document_builder raw;

    /// <summary>Makes an empty builder.</summary>
    public DocumentBuilder() => Check(pf_document_builder_create(out raw));

    /// <summary>Adds a node.</summary>
    public int Add(DocumentNode node)
    {
        using var arena = new Arena();
        pf_node given = Required(node).ToNative(arena);
        uint index;
        Check(pf_document_builder_add_node(raw, Utf8(node.Name), &given, &index));
        return (int)index;
    }

    /// <summary>Adds a scene. Of several default ones, the last is the default.</summary>
    public int Add(DocumentScene scene)
    {
        using var arena = new Arena();
        pf_scene given = Required(scene).ToNative(arena);
        uint index;
        Check(pf_document_builder_add_scene(raw, Utf8(scene.Name), &given, &index));
        return (int)index;
    }

    /// <summary>Adds a mesh, which is shared. Your reference stays yours.</summary>
    public int Add(DocumentMesh mesh)
    {
        uint index;
        Check(pf_document_builder_add_mesh(raw, Required(mesh).Raw, &index));
        return (int)index;
    }

    /// <summary>Adds a skin.</summary>
    public int Add(DocumentSkin skin)
    {
        using var arena = new Arena();
        pf_skin given = Required(skin).ToNative(arena);
        uint index;
        Check(pf_document_builder_add_skin(raw, Utf8(skin.Name), &given, &index));
        return (int)index;
    }

    /// <summary>Adds a camera, which any number of nodes may use.</summary>
    public int Add(DocumentCamera camera)
    {
        pf_camera given = Required(camera).ToNative();
        uint index;
        Check(pf_document_builder_add_camera(raw, Utf8(camera.Name), &given, &index));
        return (int)index;
    }

    /// <summary>Adds a light, which any number of nodes may use.</summary>
    public int Add(DocumentLight light)
    {
        pf_light given = Required(light).ToNative();
        uint index;
        Check(pf_document_builder_add_light(raw, Utf8(light.Name), &given, &index));
        return (int)index;
    }

    /// <summary>Adds a clip.</summary>
    public int Add(DocumentAnimation animation)
    {
        using var arena = new Arena();
        pf_channel[] channels = Array.ConvertAll(Required(animation).Channels, channel =>
            Required(channel).ToNative(arena));
        uint index;
        Check(pf_document_builder_add_animation(
            raw, Utf8(animation.Name), arena.Copy(channels), (nuint)channels.Length, &index));
        return (int)index;
    }

    /// <summary>Sets a node's UID, or the extras (JSON) of the document or of a part other than a mesh.</summary>
    public void SetText(DocumentPart part, int index, TextKind kind, string text) =>
        Check(pf_document_builder_set_text(raw, (uint)part, Index(index), (uint)kind, Utf8(text)));

    /// <summary>Checks the parts and makes a document of them. The builder keeps them and can go on.</summary>
    public Document Build(Limits? limits = null)
    {
        pf_limits caps = Limits.ToNative(limits);
        Check(pf_document_builder_build(raw, &caps, out pf_document document));
        return new Document(document);
    }

    /// <summary>Frees it.</summary>
    public void Dispose() => raw.Dispose();
}
