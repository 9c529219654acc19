[AttributesJson("""{"tooltip": "It shines"}""")]
internal struct Lamp
{
    [AttributesJson("""{"range": [0, 5]}""")] public float Reach;
}

internal class FeatureTests : Fixture
{
    public void AParameterDrivesAField()
    {
        Guard.Expose("\"health\"", StatsOf(Guard.Root), "Hp");
        Guard.Expose("weapon", Guard.Root.Find("Gun")!.Value);
        Guard.RenameParameter("\"health\"", "life");
        var id = Guid.NewGuid();
        SceneObject made = Scene.Make(new MakeOptions { Prefab = Guard, Id = id, ParametersJson = """{"life": 7}""" });
        Equal((id, 7, 7), (made.Id, made.Get<Stats>().Hp, made.GetParameter<int>("life")));
        Equal(new Exposed("life", StatsOf(made), "Hp"), made.ListExposed()[0]);
        Equal(made.Find("Gun")!.Value.Handle, made.FindPublic("weapon"));
        made.SetParameter("life", 8);
        Equal("8", made.GetParameterJson("life"));
        made.RevertParameter("life");
        Equal(80, made.Get<Stats>().Hp);
        Guard.Unexpose("life");
        Same([], made.GetParameterNames());
    }

    public void VariantsBasesAndPatchesFollow()
    {
        using Prefab king = Guard.CreateVariant("Actor:King"), patch = Guard.CreatePatch("Mod:Tough");
        using Prefab ghost = Scene.Create("Ghost").CreatePrefab("Actor:Ghost");
        ghost.SetBase(king);
        StatsOf(patch.Root).SetField("Hp", 200);
        Equal(200, Scene.Find("Ghost")!.Value.Get<Stats>().Hp);
        Equal(patch.Id, Guard.ListPatches().Single().Other);
        Equal(patch.Id, Cache.Browse().Single(info => info.IsPatch).Id);
        patch.RemovePatch();
        Equal(80, First.Get<Stats>().Hp);
    }

    public void AMemberLeavesForAnotherScene()
    {
        using var cave = new Collection(Cache);
        SceneObject gun = First.Find("Gun")!.Value;
        Guid id = gun.Id;
        First.SetWorld(Mat4.Identity with { W = new Vec4(4, 0, 0, 1) });
        gun.SetAxis("translation.y", 2);
        gun.Reparent(null, keepWorld: true, leaveInstance: true);
        Equal(new Vec3(4, 2, 0), gun.Transfer(cave).Translation);
        Equal((default(Handle), id), (First.Get<Stats>().Target, StatsOf(First).GetReference("Target")));
        using Collection? holder = Cache.FindScene(id, out Handle found);
        Equal((cave.Id, "Gun"), (holder!.Id, cave.GetObject(found)!.Value.Name));
    }

    public void ReferencesAmongCopiesFollow()
    {
        SceneObject foe = Scene.Create("Foe");
        StatsOf(First).SetReference("Target", foe.Id);
        SceneObject[] both = [First, foe];
        foreach (SceneObject[] copies in new[] { Scene.Duplicate(both), Scene.PasteMany(Scene.Copy(both)) })
            True(copies[0].Get<Stats>().Target == copies[1].Handle && copies[1] != foe);
    }

    public void AModelPrefabGivesItsDocument()
    {
        string path = Path.Combine(Folder, "crate.gltf");
        File.WriteAllText(path, """
            {"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}], "materials": [{"doubleSided": true}],
             "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
             "accessors": [{"componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 2, 3]}]}
            """);
        using Document imported = Document.Load(path);
        using Prefab crate = Cache.Import(imported, "Model:Crate");
        ulong revision = Scene.Revision;
        First.Add(new MaterialComponent { Asset = crate.GetAssets(DocumentPart.Material)[0] });
        using Document document = crate.LoadDocument();
        using DocumentMesh mesh = document.GetMesh(0);
        True(Scene.Revision > revision && document.GetMaterial(0).IsDoubleSided);
        Equal(new Vec3(1, 2, 3), mesh.GetBounds().Most);
    }

    public void AttributesAreRegistered()
    {
        Types.Define<Lamp>();
        TypeDefinition lamp = Types.Find("Lamp")!;
        Equal("""{"tooltip": "It shines"}""", lamp.AttributesJson);
        Equal("""{"range": [0, 5]}""", lamp.Fields[0].AttributesJson);
    }
}
