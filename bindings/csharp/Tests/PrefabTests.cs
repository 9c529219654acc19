internal class PrefabTests : Fixture
{
    public void ReferencesToOnePrefabAreEqual()
    {
        using var elsewhere = new PrefabCache(Types);
        using Prefab twin = elsewhere.LoadBytes(Guard.Collection.SaveBytes()), other = Guard.Duplicate("Actor:Thief");
        Prefab found = Cache.Find("Actor:Guard")!;
        True(found == Guard && twin != Guard && other != Guard);
        found.Dispose();
        True(new HashSet<Prefab> { Guard }.Contains(found));
    }

    public void APrefabThatWasNotFoundIsNoTarget()
    {
        First.Set(First.Get<Stats>() with { Hp = 1 });
        Guid stats = StatsOf(First).Id;
        Throws<ArgumentNullException>(() => First.Apply(Cache.Find("Actor:Typo")!));
        Throws<ArgumentNullException>(() => Scene.ApplyOverride(stats, AttributeKind.Field, "Hp", null!));
        Equal(80, Guard.Root.Get<Stats>().Hp);
        Scene.ApplyOverride(stats, AttributeKind.Field, "Hp", Guard);
        Equal(1, Guard.Root.Get<Stats>().Hp);
    }

    public void AFileThatChangedOnDiskIsOverwrittenOnlyOnRequest()
    {
        Cache.SaveAll();
        string path = Guard.Collection.Path;
        void Diverge(string name)
        {
            File.WriteAllText(path, File.ReadAllText(path).Replace("\"Gun\"", "\"Their gun\"") + "\n");
            Guard.Root.SetName(name);
        }
        Diverge("Once");
        Fails(ErrorCode.Conflict, () => Cache.SaveAll());
        Cache.SaveAll(overwrite: true);
        Diverge("Twice");
        Fails(ErrorCode.Conflict, () => Guard.Collection.Save());
        Guard.Collection.Save(overwrite: true);
        Contains("Twice", File.ReadAllText(path));
    }
}
