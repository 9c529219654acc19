internal enum Team : byte { Red = 1, Blue = 2 }

internal struct Stats()
{
    public int Hp = 100;
    public double Speed = 1.5;
    [Kind("string"), DefaultJson("\"nobody\"")] public Value Title = default;
    public Handle Target = default;
    public Team Team = Team.Blue;
}

internal struct Inventory
{
    [Kind("list<i32>")] public Value Items;
    [Kind("bag")] public Value Extra;
    [Kind("any")] public Value Payload;
    [Kind("prefab")] public Uuid Drop;
}

/// <summary>A project in a scratch folder, with a scene that holds one instance of a guard with a gun.</summary>
internal abstract class Fixture : IDisposable
{
    protected readonly string Folder = Path.Combine(Path.GetTempPath(), $"prefabric-é-{Guid.NewGuid()}");
    protected readonly TypeRegistry Types = new();
    protected readonly PrefabCache Cache;
    protected readonly Collection Scene;
    protected readonly SceneObject First;
    protected readonly Prefab Guard;

    protected Fixture()
    {
        Directory.CreateDirectory(Folder);
        Types.Define<Stats>();
        Types.Define<Inventory>();
        Cache = new PrefabCache(Types, new CacheOptions { Folder = Folder });
        Scene = new Collection(Cache);
        First = Scene.Create("Guard");
        First.Add(Types.Defaults<Stats>() with { Hp = 80, Target = Scene.Create("Gun", First) });
        Guard = First.CreatePrefab("Actor:Guard");
    }

    protected string InFolder(string name) => Path.Combine(Folder, name);

    protected static SceneComponent StatsOf(SceneObject thing) => thing.GetComponent<Stats>()!.Value;

    protected static IEnumerable<string> Names(IEnumerable<SceneObject> objects) => objects.Select(thing => thing.Name);

    protected static void CollectGarbage()
    {
        for (int round = 0; round < 3; round++)
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
    }

    /// <summary>Mono scans stacks conservatively, so garbage is made on a thread that then ends.</summary>
    protected static T OnOtherThread<T>(Func<T> make)
    {
        var task = new Task<T>(make, TaskCreationOptions.None);
        var thread = new Thread(() => task.RunSynchronously());
        thread.Start();
        thread.Join();
        return task.Result;
    }

    public void Dispose()
    {
        foreach (IDisposable owned in new IDisposable[] { Types, Cache, Scene, Guard }) owned.Dispose();
        Directory.Delete(Folder, recursive: true);
    }
}
