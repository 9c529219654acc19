using System.Text;

internal class ProjectTests : Fixture
{
    public void AProjectIsSavedLoadedAndReloaded()
    {
        True(Scene.IsUnsaved && Cache.ListUnsaved().Any(entry => entry.Path == "Actor:Guard"));
        Scene.Save(InFolder("level.scene"));
        Equal(EntryKind.FileSaved, Cache.SaveAll().Single().Kind);
        Scene.Save(InFolder("copy.scene"), FileFormat.Binary, asCopy: true);
        True(!Scene.IsUnsaved && Scene.Path.EndsWith("level.scene"));
        True(File.ReadAllBytes(InFolder("copy.scene"))[0] != '{');

        using var cache = new PrefabCache(Types, new CacheOptions { Folder = Folder });
        using var scene = Collection.Load(cache, Scene.Path);
        SceneObject loaded = scene.GetRoots().Single();
        Equal((Scene.Id, First.Id, 80), (scene.Id, loaded.Id, loaded.Get<Stats>().Hp));
        StatsOf(Guard.Root).SetField("Hp", 12345);
        Guard.Collection.Save();
        Equal(EntryKind.FileReloaded, cache.Reload().Single().Kind);
        Equal(12345, loaded.Get<Stats>().Hp);
        loaded.SetName("Edited");
        Fails(ErrorCode.Refused, () => scene.Reload());
        scene.Reload(discardChanges: true);
        Equal("Guard", loaded.Name);
        Scene.Create("Added");
        scene.ReloadBytes(Scene.SaveBytes());
        Same(["Guard", "Added"], Names(scene.GetRoots()));
    }

    public void AMissingPrefabIsReportedAndFillsIn()
    {
        using var cache = new PrefabCache(Types);
        var report = new List<ReportEntry>();
        using var scene = Collection.LoadBytes(cache, Scene.SaveBytes(), report);
        Contains("Actor:Guard", report.Single().Message);
        True(cache.Find("Actor:Guard") == null && cache.Find(Guard.Id) == null);
        using Prefab guard = cache.LoadBytes(Guard.Collection.SaveBytes());
        True(scene.Find("Guard/Gun") != null);
        Equal(1L, guard.ListDependents().Single().Count);
    }

    public void DisposingAPrefabLetsItUnload()
    {
        Cache.SaveAll();
        using var cache = new PrefabCache(Types);
        Prefab guard = cache.Load(Guard.Collection.Path);
        Equal(0, cache.UnloadUnused());
        guard.Dispose();
        Equal(1, cache.UnloadUnused());
    }

    public void KeysAreRenamedAndMigrated()
    {
        Guard.Key = new PrefabKey("Actor", "Sentry:1");
        Equal(("Actor", "Sentry:1"), (Guard.Key.Type, Guard.Key.Name));
        Same(["Actor:Guard"], Guard.GetFormerKeys());
        Same(["Actor:Sentry:1"], Cache.List().Select(entry => entry.Path));
        Equal(0xaf63dc4c8601ec8c, PrefabKey.Parse("Any:a").NameHash);
        Fails(ErrorCode.InvalidArgument, () => PrefabKey.Parse("no colon"));

        using var rules = new KeyRules(version: 3);
        rules.RenameType(below: 2, "Old", "Actor");
        rules.RenameKey(below: 3, "Actor:Watch", "Actor:Guard");
        Equal("Actor:Guard", rules.Migrate(1, "Old:Watch"));
        byte[] save = [.. PrefabKey.Parse("Old:Cat").ToBytes(), .. PrefabKey.Parse("Old:Watch").ToBytes()];
        int offset = 0;
        Same<PrefabKey>(
            ["Actor:Cat", "Actor:Guard"], [rules.Read(1, save, ref offset), rules.Read(1, save, ref offset)]);
        Fails(ErrorCode.Damaged, () => rules.Read(1, save, ref offset));
        using var cache = new PrefabCache(Types, new CacheOptions { KeyRules = rules });
        using var scene = new Collection(cache);
        Fails(ErrorCode.TooNew, () => rules.Migrate(4, "Old:Cat"));
    }

    public void OptionsReachTheCache()
    {
        var options = new CacheOptions { UuidSeed = 5, Limits = new Limits { Objects = 1 } };
        using PrefabCache one = new(Types, options), two = new(Types, options);
        using Collection first = new(one), second = new(two);
        Equal(first.Create("A").Id, second.Create("A").Id);
        Fails(ErrorCode.Limit, () => first.Create("B"));

        using PrefabCache small = new(Types, new CacheOptions { Limits = new Limits { Bytes = 5000 } });
        using Collection scene = new(small);
        scene.Create("A");
        Fails(ErrorCode.Limit, () => scene.Create(new string('x', 5000)));
    }

    public void APackBringsTypesAndPrefabs()
    {
        Cache.SavePack(InFolder("game.pack"));
        foreach (bool isFromFile in new[] { true, false })
        {
            using var types = new TypeRegistry();
            using var cache = new PrefabCache(types);
            _ = isFromFile ? cache.LoadPack(InFolder("game.pack")) : cache.LoadPackBytes(Cache.SavePackBytes());
            using Prefab guard = cache.Find(Guard.Id)!;
            Equal(80, guard.Root.Get<Stats>().Hp);
        }
    }

    public void ASaveGameKeepsRuntimeWritesAndUids()
    {
        Equal(1, Scene.StartGame().Count); // The level has unsaved changes.
        using var uids = new UidRegistry(Scene);
        byte[] start = Scene.SaveGameBytes(FileFormat.Binary);
        uint uid = uids.Assign(First.Handle.Bits);
        StatsOf(First).SetRuntime(First.Get<Stats>() with { Hp = 1 });
        Scene.SaveGame(InFolder("slot.save"));
        Scene.LoadGameBytes(start);
        True(First.Get<Stats>().Hp == 80 && uids.FindEntity(uid) == null);
        Scene.LoadGame(InFolder("slot.save"));
        True(First.Get<Stats>().Hp == 1 && uids.FindEntity(uid) == First.Handle.Bits);
    }

    public void UidsAreNeverIssuedTwice()
    {
        using var uids = new UidRegistry { Max = 10 };
        Equal((11u, 12u), (uids.Assign(), uids.Assign(ulong.MaxValue)));
        uids.Register(7, 3);
        Same([3u, 12u], uids.List());
        uids.Release(3);
        True(uids.FindUid(7) == null && uids.FindUid(ulong.MaxValue) == 12);
        uids.Reset();
        Equal((0, 12u), (uids.List().Length, uids.Max));
    }

    public void RemappingLeadsBackToThePrefabsIds()
    {
        SceneObject gun = First.Find("Gun")!.Value;
        RemapRow[] rows =
            Cache.Remap(Guard.Id, [new(First.Id, Guid.Empty, First.Link), new(gun.Id, First.Id, gun.Link)]);
        Equal((gun.Link!.Value.ObjectId, Guard.Root.Id), (rows[1].Id, rows[1].Parent));
    }

    public void ATemplateIsFlat()
    {
        using Template template = Guard.CreateTemplate();
        Same(["Guard", "Stats", "Gun"], template.Members.Select(member => member.Name));
        Same([null, 0, 0], template.Members.Select(member => member.Parent));
        TemplateColumn column = template.Columns[template.Members[1].Column!.Value];
        Stats stats = column.ToArray<Stats>().Single();
        Equal((80, 3UL, "nobody"), (stats.Hp, stats.Target.Bits, stats.Title.ToText()));
        Equal(3UL, BitConverter.ToUInt64(column.ToBytes(), column.References.Single()));
        Equal("80", template.GetJson(1, "Hp"));
        True(template.Columns[1].ToArray<LocalVisibility>().All(flag => flag.Visible));
        Fails(ErrorCode.WrongType, () => column.ToArray<Inventory>());
    }

    public void AReaderSuppliesPrefabs()
    {
        var asked = new List<(Guid, PrefabKey?)>();
        using var cache = new PrefabCache(Types, new CacheOptions
        {
            Reader = (id, key) =>
            {
                asked.Add((id, key));
                return id == Guard.Id ? Guard.Collection.SaveBytes() : null;
            },
        });
        True(cache.Find("Actor:Nobody") == null);
        using Prefab guard = cache.Find(Guard.Id)!;
        Same([(Guid.Empty, PrefabKey.Parse("Actor:Nobody")), (Guard.Id, default(PrefabKey?))], asked);
        Equal(80, guard.Root.Get<Stats>().Hp);
    }

    public void WhatAReaderThrowsBecomesTheInnerException()
    {
        var thrown = new IOException("the disc is scratched");
        using var cache = new PrefabCache(Types, new CacheOptions { Reader = (_, _) => throw thrown });
        PrefabricException failure = Fails(ErrorCode.Io, () => cache.Find("Actor:Guard"));
        True(failure.InnerException == thrown && failure.Message.EndsWith(thrown.Message));
        True(Throws<PrefabricException>(() => cache.Load(Folder)).InnerException == null);

        using var garbled = new PrefabCache(Types, new CacheOptions { Reader = (_, _) => Encoding.UTF8.GetBytes("{") });
        Fails(ErrorCode.Damaged, () => garbled.Find("Actor:Guard"));
    }

    public void AReaderThatCallsItselfIsStopped()
    {
        PrefabCache? cache = null;
        using (cache = new PrefabCache(
            Types, new CacheOptions { Reader = (_, key) => cache!.Find(key!.Value)?.Collection.SaveBytes() }))
            Contains("keeps calling itself", Fails(ErrorCode.Io, () => cache.Find("Actor:Guard")).Message);
    }

    public void AnAssetBrowserListsMovesAndDeletes()
    {
        Cache.SaveAll();
        Guard.MoveFile(InFolder("Sir.prefab"));
        PrefabInfo info = Cache.Browse().Single();
        Equal((Guard.Id, "Sir.prefab", true), (info.Id, Path.GetFileName(info.Path!), info.IsLoaded));
        using Collection clone = Scene.Clone();
        True(clone.Find("Guard")!.Value.Id != First.Id);
        Equal(2, Guard.Delete().Count);
        True(Cache.Browse().Length == 0 && !File.Exists(info.Path));
    }
}
