using System.Text;

internal class ModelTests : Fixture
{
    private static Document Build(string handName = "Hand")
    {
        using var builder = new DocumentBuilder();
        using var mesh = new DocumentMesh("Glove", [0.25f], "{\"soft\":true}") { Tag = 42 };
        builder.Add(new DocumentNode
        {
            Name = "Arm",
            Children = [1],
            Camera = builder.Add(new DocumentCamera { Name = "Eye", YFov = 1, ZNear = 0.5f, ZFar = 9 }),
            Light = builder.Add(
                new DocumentLight { Kind = LightKind.Spot, Color = new Vec3(1, 0, 0.5f), OuterConeAngle = 0.75f }),
        });
        builder.Add(new DocumentNode
        {
            Name = handName,
            Transform = LocalTransform.At(new Vec3(0, 1, 0)),
            Mesh = builder.Add(mesh),
            Skin = builder.Add(new DocumentSkin { Joints = [0, 1] }),
            Weights = [0.5f],
        });
        builder.Add(new DocumentScene { Name = "Main", IsDefault = true, Roots = [0] });
        var slide =
            new DocumentChannel { Property = ChannelProperty.Translation, Times = [0, 2], Values = [0, 0, 0, 4, 0, 0] };
        builder.Add(new DocumentAnimation { Name = "Slide", Channels = [slide] });
        builder.SetText(DocumentPart.Node, 0, TextKind.Uid, "arm-1");
        Throws<ArgumentException>(() =>
            builder.Add(new DocumentSkin { Joints = [0, 1], InverseBindMatrices = [Mat4.Identity] }));
        return builder.Build();
    }

    public void ABuiltDocumentReadsBack()
    {
        using Document document = Build();
        Equal((2, "arm-1"), (document.Count(DocumentPart.Node), document.GetText(DocumentPart.Node, 0, TextKind.Uid)));
        DocumentNode arm = document.GetNode(0), hand = document.GetNode(1);
        True(arm is { Name: "Arm", Camera: 0, Light: 0, Mesh: null });
        True(hand is { Mesh: 0, Skin: 0, Transform.Translation.Y: 1 });
        Equal((1, 0.5f), (arm.Children.Single(), hand.Weights.Single()));
        True(document.GetScene(0) is { Name: "Main", IsDefault: true, Roots.Length: 1 });
        True(document.GetCamera(0) is { Name: "Eye", YFov: 1, ZNear: 0.5f, ZFar: 9 });
        True(document.GetLight(0) is { Kind: LightKind.Spot, Color.Z: 0.5f, OuterConeAngle: 0.75f });
        Same([Mat4.Identity, Mat4.Identity], document.GetSkin(0).InverseBindMatrices);
        DocumentAnimation clip = document.GetAnimation(0);
        Equal(("Slide", 2f, 4f), (clip.Name, clip.Duration, clip.Channels.Single().Values[3]));
        var sample = new float[3];
        Equal((3, 1f), (document.ReadSample(0, 0, 0.5f, sample), sample[0]));
        using DocumentMesh mesh = document.GetMesh(0);
        Equal(("Glove", 42UL, 0.25f), (mesh.Name, mesh.Tag, mesh.GetWeights().Single()));
        Contains("soft", mesh.Extras);
        Fails(ErrorCode.NotFound, () => document.GetNode(2));
    }

    public void AnInstantiationHasComponentsAndPlaysClips()
    {
        using Document document = Build();
        SceneObject root = Scene.Instantiate(document), arm = root.Find("Arm")!.Value, hand = arm.Find("Hand")!.Value;
        Equal((root.Handle, 1u), (hand.Get<NodeComponent>().Root, hand.Get<NodeComponent>().Index));
        Equal((9f, 0.75f), (arm.Get<CameraComponent>().ZFar, arm.Get<LightComponent>().OuterConeAngle));
        Equal(LightKind.Spot, arm.GetComponent<LightComponent>()!.Value.GetField<LightKind>("kind"));
        Same([0.5f], hand.Get<MorphComponent>().Weights.ToArray<float>(Types));
        Same([arm.Handle, hand.Handle], root.Get<PoseComponent>().Joints.ToArray<Handle>(Types));
        Same([Mat4.Identity, Mat4.Identity], root.Get<PoseComponent>().InverseBindMatrices.ToArray<Mat4>(Types));
        Equal(root.Get<ModelComponent>().Source, hand.Get<MeshComponent>().Asset.Source);
        using (DocumentMesh mesh = Cache.FindMesh(hand.Get<MeshComponent>().Asset)!) Equal(42UL, mesh.Tag);
        True(Cache.FindMesh(default) == null);

        root.Animate(document, 0, seconds: 1);
        var joints = new Mat4[2];
        Equal(2, hand.GetComponent<SkinComponent>()!.Value.ReadJointMatrices(joints));
        Equal(new Vec4(2, 1, 0, 1), joints[1].W);
    }

    public void AReimportKeepsIds()
    {
        using Document before = Build(), after = Build(handName: "Paw");
        using Prefab model = Cache.Import(before, "Model:Arm");
        SceneObject hand = model.Root.Find("Arm/Hand")!.Value;
        Asset[] meshes = model.GetAssets(DocumentPart.Mesh);
        Equal(hand.Get<MeshComponent>().Asset, meshes.Single());
        IReadOnlyList<ReportEntry> plan = model.Reimport(after, mapping: [(hand.Id, 1)], dryRun: true);
        Equal((hand.Id, "Hand"), (plan.Single(entry => entry.Kind == EntryKind.MatchedByMapping).Id, hand.Name));
        model.Reimport(after);
        Equal("Paw", hand.Name);
        Same(meshes, model.GetAssets(DocumentPart.Mesh));
    }

    public void GeometryAndImagesAreDecoded()
    {
        float[] positions = [0, 0, 0, 1, 0, 0, 0, 1, 0];
        File.WriteAllBytes(InFolder("data.bin"), [.. positions.SelectMany(BitConverter.GetBytes), 2, 1, 0]);
        File.WriteAllText(InFolder("triangle.gltf"), """
            {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "extensionsUsed": ["EXT_mesh_gpu_instancing"],
             "nodes": [{"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}}],
             "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
             "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                           {"bufferView": 1, "componentType": 5121, "count": 3, "type": "SCALAR"}],
             "bufferViews": [{"buffer": 0, "byteLength": 36}, {"buffer": 0, "byteOffset": 36, "byteLength": 3}],
             "images": [{"bufferView": 1, "mimeType": "image/png"}], "buffers": [{"uri": "data.bin", "byteLength": 39}]}
            """);
        using var document =
            Document.LoadBytes(File.ReadAllBytes(InFolder("triangle.gltf")), new DocumentOptions { Folder = Folder });
        using DocumentMesh mesh = document.GetMesh(0);
        MeshPrimitive primitive = mesh.GetPrimitive(mesh.PrimitiveCount - 1);
        True(primitive is { Topology: 4, VertexCount: 3, IndexCount: 3, Material: null });
        True(primitive.Streams.Single() is { Name: "POSITION", Components: 3, ElementCount: 3, MorphTarget: null });
        Same(positions, mesh.GetStream(0, "POSITION"));
        Same([2u, 1u, 0u], mesh.GetIndices(0));
        Same(positions, document.GetInstanceStream(0, document.GetNode(0).InstanceStreams.Single().Name));
        Same<byte>([2, 1, 0], document.GetImage(0));

        using var fromFile = Document.Load(InFolder("triangle.gltf"));
        using Prefab model = Cache.Import(fromFile, "Model:Triangle");
        Contains("triangle.gltf", model.Source);
        Fails(ErrorCode.Damaged, () => Document.LoadBytes(Encoding.UTF8.GetBytes("{")));
    }
}
