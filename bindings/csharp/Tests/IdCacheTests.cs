/// <summary>An ID that was found valid must still go stale, by every route that changes a type.</summary>
internal class IdCacheTests : FrameFixture
{
    [StoredName("Body"), TypeVersion(2)]
    private struct NewBody { public int Mass; [Transient] public long Native; }

    private void GoesStale(Action<TypeRegistry> change)
    {
        SceneObject rock = Scene.Create("Rock");
        rock.Add(new Body { Mass = 2 });
        Equal(2f, Scene.Read(rock, BodyId).Mass);
        using var newer = new TypeRegistry();
        newer.Define<NewBody>();
        change(newer);
        Fails(ErrorCode.WrongType, () => Scene.Read(rock, BodyId));
        Equal(80, Scene.Read(Scene.Spawn(Guard), StatsId).Hp);
    }

    public void ByAnotherReferenceToTheRegistry() => GoesStale(_ => Guard.Collection.GetTypes().Redefine<NewBody>());

    public void ByTheBytesOfATypesFile() => GoesStale(newer => Types.LoadBytes(newer.SaveBytes()));

    public void ByATypesFile() => GoesStale(newer =>
    {
        newer.Save(InFolder("new.types"));
        Types.Load(InFolder("new.types"));
    });

    public void ByTheBytesOfAPack() => GoesStale(newer => Cache.LoadPackBytes(new PrefabCache(newer).SavePackBytes()));

    public void ByAPack() => GoesStale(newer =>
    {
        new PrefabCache(newer).SavePack(InFolder("new.pack"));
        Cache.LoadPack(InFolder("new.pack"));
    });

    public void ByAReinstancer() => GoesStale(_ =>
    {
        using var change = new Reinstancer(Types);
        change.AddType("Body");
        change.Collect();
        change.Define<NewBody>();
        change.Run();
    });
}
