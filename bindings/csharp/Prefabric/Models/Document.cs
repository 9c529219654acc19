namespace Prefabric;

/// <summary>How a model is loaded.</summary>
public sealed unsafe class DocumentOptions
{
    /// <summary>Where the other files of a model in memory are. With null, they count as missing.</summary>
    public string? Folder { get; set; }
    /// <summary>Lets the model name any file on this machine. Nothing is ever fetched from a network.</summary>
    public bool AllowOutsideFolder { get; set; }
    /// <summary>Null for the defaults.</summary>
    public Limits? Limits { get; set; }

    internal pf_document_options ToNative(Arena arena) => new()
    {
        struct_size = (uint)sizeof(pf_document_options),
        flags = Flag(AllowOutsideFolder, PF_DOCUMENT_ALLOW_OUTSIDE_FOLDER),
        folder = arena.Text(Folder),
        limits = arena.Copy([Limits.ToNative(Limits)]),
    };
}

/// <summary>An imported model. It never changes, and the parts that it returns are copies.</summary>
public sealed unsafe class Document : IDisposable
{
    internal Document(pf_document document) => Raw = document;

    internal pf_document Raw { get; }

    /// <summary>
    /// Loads a glTF 2.0 file, .gltf or .glb, with the buffers that it names. The report lists warnings.
    /// </summary>
    public static Document Load(string path, DocumentOptions? options = null, ICollection<ReportEntry>? report = null)
    {
        using var arena = new Arena();
        pf_document_options given = (options ?? new DocumentOptions()).ToNative(arena);
        TakeReport(pf_document_load(Utf8(path), &given, out var document, out var entries), entries, report);
        return new Document(document);
    }

    /// <summary>As <see cref="Load"/>, from the bytes of the file.</summary>
    public static Document LoadBytes(
        byte[] bytes, DocumentOptions? options = null, ICollection<ReportEntry>? report = null)
    {
        using var arena = new Arena();
        pf_document_options given = (options ?? new DocumentOptions()).ToNative(arena);
        fixed (byte* start = Required(bytes))
        {
            uint status =
                pf_document_load_memory(start, (nuint)bytes.Length, &given, out var document, out var entries);
            TakeReport(status, entries, report);
            return new Document(document);
        }
    }

    /// <summary>As <see cref="Load"/>, from a stream.</summary>
    public static Task<Document> LoadAsync(
        Stream stream, DocumentOptions? options = null, ICollection<ReportEntry>? report = null,
        CancellationToken cancellationToken = default) =>
        Streams.Load(
            stream, options?.Limits?.FileBytes ?? 0, bytes => LoadBytes(bytes, options, report), cancellationToken);

    /// <summary>The number of parts in one list.</summary>
    public int Count(DocumentPart part) => (int)pf_document_count(Raw, (uint)part);

    /// <summary>One text of a part, or "" if the source left it out.</summary>
    public string GetText(DocumentPart part, int index, TextKind kind = TextKind.Name) =>
        ReadText((text, capacity, length) =>
            pf_document_text(Raw, (uint)part, Index(index), (uint)kind, text, capacity, length));

    /// <summary>Copies a node.</summary>
    public DocumentNode GetNode(int index)
    {
        using var lease = Raw.Hold();
        var node = new pf_node { struct_size = (uint)sizeof(pf_node) };
        Check(pf_document_node(Raw, Index(index), &node));
        MeshStream[] streams = Tabulate(node.instance_stream_count, position =>
        {
            var stream = new pf_stream { struct_size = (uint)sizeof(pf_stream) };
            Check(pf_document_instance_stream(Raw, Index(index), position, &stream));
            return new MeshStream(stream);
        });
        return DocumentNode.From(node, GetText(DocumentPart.Node, index), streams);
    }

    /// <summary>Copies a scene.</summary>
    public DocumentScene GetScene(int index)
    {
        using var lease = Raw.Hold();
        var scene = new pf_scene { struct_size = (uint)sizeof(pf_scene) };
        Check(pf_document_scene(Raw, Index(index), &scene));
        return DocumentScene.From(scene, GetText(DocumentPart.Scene, index));
    }

    /// <summary>A new reference to a mesh.</summary>
    public DocumentMesh GetMesh(int index)
    {
        Check(pf_document_mesh(Raw, Index(index), out pf_mesh mesh));
        return new DocumentMesh(mesh);
    }

    /// <summary>Copies a skin.</summary>
    public DocumentSkin GetSkin(int index)
    {
        using var lease = Raw.Hold();
        var skin = new pf_skin { struct_size = (uint)sizeof(pf_skin) };
        Check(pf_document_skin(Raw, Index(index), &skin));
        return DocumentSkin.From(skin, GetText(DocumentPart.Skin, index));
    }

    /// <summary>Copies a camera.</summary>
    public DocumentCamera GetCamera(int index)
    {
        var camera = new pf_camera { struct_size = (uint)sizeof(pf_camera) };
        Check(pf_document_camera(Raw, Index(index), &camera));
        return DocumentCamera.From(camera, GetText(DocumentPart.Camera, index));
    }

    /// <summary>Copies the basics of a material.</summary>
    public DocumentMaterial GetMaterial(int index)
    {
        var material = new pf_material { struct_size = (uint)sizeof(pf_material) };
        Check(pf_document_material(Raw, Index(index), &material));
        return new DocumentMaterial(material, GetText(DocumentPart.Material, index));
    }

    /// <summary>Copies a light.</summary>
    public DocumentLight GetLight(int index)
    {
        var light = new pf_light { struct_size = (uint)sizeof(pf_light) };
        Check(pf_document_light(Raw, Index(index), &light));
        return DocumentLight.From(light, GetText(DocumentPart.Light, index));
    }

    /// <summary>Copies a clip, with all its keys.</summary>
    public DocumentAnimation GetAnimation(int index)
    {
        using var lease = Raw.Hold();
        var clip = new pf_animation { struct_size = (uint)sizeof(pf_animation) };
        Check(pf_document_animation(Raw, Index(index), &clip));
        DocumentChannel[] channels = Tabulate(clip.channel_count, position =>
        {
            var channel = new pf_channel { struct_size = (uint)sizeof(pf_channel) };
            Check(pf_document_channel(Raw, Index(index), position, &channel));
            return DocumentChannel.From(channel);
        });
        string name = GetText(DocumentPart.Animation, index);
        return new DocumentAnimation { Name = name, Channels = channels, Duration = clip.duration };
    }

    /// <summary>Fills what fits with the value of a channel at a time. Returns the full number of floats.</summary>
    public int ReadSample(int animation, int channel, float seconds, float[] into)
    {
        nuint count;
        fixed (float* start = Required(into))
            Check(pf_document_sample_channel(
                Raw, Index(animation), Index(channel), seconds, start, (nuint)into.Length, &count));
        return Length(count);
    }

    /// <summary>Decodes an attribute of a node's GPU instances, such as "TRANSLATION", into packed floats.</summary>
    public float[] GetInstanceStream(int node, string name) => ReadList<float>((floats, capacity, count) =>
        pf_document_read_instance_stream(Raw, Index(node), Utf8(name), floats, capacity, count));

    /// <summary>The bytes of an image, still encoded.</summary>
    public byte[] GetImage(int index) =>
        ReadList<byte>((bytes, capacity, size) => pf_document_read_image(Raw, Index(index), bytes, capacity, size));

    /// <summary>Frees it. What was instantiated or imported from it stays.</summary>
    public void Dispose() => Raw.Dispose();
}
