internal class LifetimeTests : Fixture
{
    public void AnObjectKeepsItsPrefabFromTheCollector()
    {
        byte[] file = Guard.Collection.SaveBytes();
        SceneObject root = OnOtherThread(() => new PrefabCache(Types).LoadBytes(file).Root);
        CollectGarbage();
        Equal(("Guard", 80), (root.Name, root.Get<Stats>().Hp));
    }

    public void TheInsideOfAPrefabClosesWithItAndNotBefore()
    {
        SceneObject root = Guard.Root;
        Guard.Collection.Dispose();
        Equal("Guard", root.Name);
        Guard.Dispose();
        True(!root.IsAlive && First.IsAlive);
        Throws<ObjectDisposedException>(() => root.SetName("Gone"));
    }

    public void AViewStaysOpenUntilItsCallbackReturns()
    {
        SceneObject doomed = Scene.Instantiate(Guard);
        View<Stats> view = Scene.OpenView<Stats>(writable: true);
        view.Update((ref stats, _) =>
        {
            view.Dispose();
            Fails(ErrorCode.Busy, doomed.Destroy);
            stats.Hp = 1;
        });
        Throws<ObjectDisposedException>(() => view.CopyTo(new Stats[2]));
        doomed.Destroy();
        Equal(1, First.Get<Stats>().Hp);
    }

    public void NoCallMovesWhatAViewHasLent()
    {
        Cache.History.SetLimit(1 << 20);
        byte[] before = Guard.Collection.SaveBytes();
        Guard.Collection.Create("Hat", Guard.Root).Add(new Stats { Hp = 80 });
        Scene.StartGame();
        byte[] save = Scene.SaveGameBytes();
        using Transaction step = Cache.History.Begin("Spawn");
        Scene.InstantiateMany(Guard, 3);
        using (View<Stats> view = Scene.OpenView<Stats>())
        {
            Fails(ErrorCode.Busy, step.Dispose);
            step.Commit();
            Fails(ErrorCode.Busy, Cache.History.Undo);
            Fails(ErrorCode.Busy, () => Scene.InstantiateMany(Guard, 1000));
            Fails(ErrorCode.Busy, () => Scene.LoadGameBytes(save));
            Fails(ErrorCode.Busy, () => Guard.Root.Add<Stats>());
            Fails(ErrorCode.Busy, () => Guard.Collection.ReloadBytes(before, discardChanges: true));
            Fails(ErrorCode.Busy, () => Types.Redefine(new TypeDefinition("Stats", new FieldDefinition("Hp", "i64"))));
            Fails(ErrorCode.Busy, () => First.Unpack());
            view.Read((in stats, _) => Equal(80, stats.Hp));
        }
    }

    public void NonsenseWrittenThroughAViewIsRefused()
    {
        Value dead;
        using (OwnedValue text = OwnedValue.FromText(Guid.NewGuid().ToString())) dead = text.Value;
        Scene.StartGame();
        using (View<Stats> view = Scene.OpenView<Stats>(writable: true))
            view.CopyFrom([new Stats { Title = dead, Target = new Handle(ulong.MaxValue), Team = (Team)99 }]);
        Fails(ErrorCode.BadHandle, () => StatsOf(First).GetText("Title"));
        True(First.Get<Stats>().Target.IsNull);
        True(Throws<PrefabricException>(Scene.Capture).Code is ErrorCode.BadHandle or ErrorCode.WrongType);
        Guard.Collection.Create("Hat", Guard.Root);
        Types.Redefine(
            new TypeDefinition("Stats", new FieldDefinition("Title", "string"), new FieldDefinition("Team", "Team")));
        First.Destroy();
    }

    public void AViewOutlivesItsSceneAndAForgottenOneCloses()
    {
        OnOtherThread(() => Scene.OpenView<Stats>().Count);
        CollectGarbage();
        Scene.Create("Allowed");
        using View<Stats> view = Scene.OpenView<Stats>();
        Scene.Dispose();
        Cache.Dispose();
        var copies = new Stats[1];
        view.CopyTo(copies);
        Equal(80, copies[0].Hp);
    }

    public void AReaderLivesAsLongAsAnySceneOfItsCache()
    {
        var (file, text) = (Guard.Collection.SaveBytes(), First.Copy());
        Collection scene = OnOtherThread(() =>
        {
            using var cache = new PrefabCache(Types, new CacheOptions { Reader = (_, _) => file });
            return new Collection(cache);
        });
        CollectGarbage();
        using (scene) Equal(80, scene.Paste(text).Get<Stats>().Hp);
    }

    public void AReaderThatCapturesItsCacheIsCollected()
    {
        WeakReference reader = OnOtherThread(() =>
        {
            PrefabCache? cache = null;
            PrefabReader read = (_, _) => cache!.SavePackBytes();
            cache = new PrefabCache(Types, new CacheOptions { Reader = read });
            return new WeakReference(read);
        });
        CollectGarbage();
        True(!reader.IsAlive);
    }

    public void AReaderMayDisposeItsCache()
    {
        PrefabCache? cache = null;
        cache = new PrefabCache(Types, new CacheOptions
        {
            Reader = (_, _) =>
            {
                cache!.Dispose();
                CollectGarbage();
                return Guard.Collection.SaveBytes();
            },
        });
        using Prefab guard = cache.Find("Actor:Guard")!;
        Equal("Guard", guard.Root.Name);
    }

    public void ATransactionRollsBackAfterItsCacheIsDisposed()
    {
        using (Cache.History.Begin("Doomed"))
        {
            First.Destroy();
            Cache.Dispose();
        }
        True(First.IsAlive);
    }

    public void AValueLivesWhileAFieldOrAnOwnerHoldsIt()
    {
        string text = Guid.NewGuid().ToString();
        StatsOf(First).SetText("Title", text);
        Value borrowed = First.Get<Stats>().Title;
        OwnedValue kept = borrowed.Retain(), twice = borrowed.Retain();
        StatsOf(First).SetText("Title", "next");
        twice.Dispose();
        twice.Dispose();
        Equal(text, borrowed.ToText());
        kept.Dispose();
        Fails(ErrorCode.BadHandle, () => borrowed.ToText());
        Fails(ErrorCode.BadHandle, () => First.Set(new Stats { Title = borrowed }));
        Throws<ObjectDisposedException>(() => _ = kept.Value);

        Value forgotten = OnOtherThread(() => OwnedValue.FromText(text).Value);
        CollectGarbage();
        Fails(ErrorCode.BadHandle, () => forgotten.ToText());
    }

    public void DefaultStructsNameNothing()
    {
        True(!default(SceneObject).IsAlive && !default(SceneComponent).IsAlive && Scene.GetObject(default) == null);
        Throws<InvalidOperationException>(() => default(SceneObject).GetChildren());
        Throws<InvalidOperationException>(() => default(SceneComponent).Get<Stats>());
        Throws<ArgumentException>(() => Scene.Create("Lost", default(SceneObject)));
        Fails(ErrorCode.InvalidArgument, () => Cache.Find(default(PrefabKey)));
        Throws<ArgumentNullException>(() => Scene.Instantiate((Prefab)null!));
        Equal("", default(Value).ToText());
    }
}
