using System.Collections.Concurrent;

/// <summary>
/// Threads share a pool of wrappers, and use, dispose and forget them at random while the collector runs. `make
/// test-csharp` has the allocator overwrite freed memory, so that a use after free crashes or reads nonsense.
/// </summary>
internal class StressTests : Fixture
{
    private const int Threads = 4, Steps = 2500;

    private readonly object?[] pool = new object?[24];
    private readonly ConcurrentDictionary<string, int> successes = new();
    private readonly byte[] guardFile, sceneFile, modelFile = File.ReadAllBytes("examples/robot.gltf");
    private readonly string copied;
    private int refusals;

    public StressTests() =>
        (guardFile, sceneFile, copied) = (Guard.Collection.SaveBytes(), Scene.SaveBytes(), First.Copy());

    public void NoOrderOfUseDisposalAndCollectionCrashes()
    {
        Task Begin(int seed) => Task.Factory.StartNew(() => Run(seed), TaskCreationOptions.LongRunning);
        Task.WaitAll([.. Enumerable.Range(0, Threads).Select(Begin)]);
        Array.Clear(pool, 0, pool.Length);
        CollectGarbage();
        string[] kinds =
        [
            "TypeRegistry", "PrefabCache", "Collection", "Prefab", "SceneObject", "View`1", "Template", "Value",
            "OwnedValue", "Document", "UidRegistry", "Reinstancer", "Transaction",
        ];
        Same([], kinds.Except(successes.Keys));
        True(refusals > 0, "some calls met a disposed wrapper");
    }

    private void Run(int seed)
    {
        var random = new Random(seed);
        for (int step = 0; step < Steps; step++)
        {
            object? thing = pool[random.Next(pool.Length)];
            try
            {
                int roll = random.Next(100);
                if (step % 250 == 0) GC.Collect();
                if (roll < 8) (thing as IDisposable)?.Dispose();
                else if (roll < 16 || thing == null) pool[random.Next(pool.Length)] = Start(random);
                else
                {
                    if (Use(thing, random) is { } made) pool[random.Next(pool.Length)] = made;
                    successes.AddOrUpdate(thing.GetType().Name, 1, (_, count) => count + 1);
                }
            }
            catch (ObjectDisposedException) { Interlocked.Increment(ref refusals); }
            catch (PrefabricException failure) when (failure.Code != ErrorCode.Internal) { }
        }
    }

    private object Start(Random random)
    {
        if (random.Next(8) == 0) return Document.LoadBytes(modelFile);
        var types = new TypeRegistry();
        types.Define<Stats>();
        if (random.Next(6) == 0) return types;
        var cache = new PrefabCache(types, new CacheOptions { Reader = (_, _) => guardFile });
        return random.Next(2) == 0 ? cache : Collection.LoadBytes(cache, sceneFile);
    }

    private object? Use(object thing, Random random)
    {
        int roll = random.Next(6);
        switch (thing)
        {
            case TypeRegistry types:
                Equal("Hp", types.Find("Stats")!.Fields[0].Name);
                return roll < 3 ? new Reinstancer(types) : types.Defaults<Stats>().Title;
            case Reinstancer change:
                if (change.Stage == ReinstancerStage.Adding) change.AddType("Stats");
                change.Collect();
                change.Define<Stats>();
                change.Run();
                return null;
            case PrefabCache cache:
                cache.UnloadUnused(discardChanges: true);
                if (roll < 3) return cache.Find("Actor:Guard");
                return roll < 5 ? new Collection(cache) : cache.History.Begin("Step");
            case Transaction transaction:
                transaction.Commit();
                return null;
            case Prefab prefab:
                Equal("Actor", prefab.Key.Type);
                return roll < 2 ? prefab.Collection : roll < 4 ? prefab.Root : prefab.CreateTemplate();
            case Collection collection:
                collection.SaveBytes();
                if (roll == 0) return new UidRegistry(collection);
                return roll < 3 ? collection.OpenView<Stats>(writable: true) : collection.Paste(copied);
            case SceneObject guard:
                Equal("Guard", guard.Name);
                if (roll == 0) guard.Destroy();
                StatsOf(guard).SetText("Title", $"title {random.Next()}");
                return roll < 3 ? guard.Get<Stats>().Title : guard.CreatePrefab($"Actor:{random.Next()}");
            case View<Stats> view:
                view.Update((ref stats, _) =>
                {
                    if (roll == 0) view.Dispose();
                    Thread.Yield();
                    Equal(80, stats.Hp);
                    stats.Speed = roll;
                });
                view.ReadObjects(new Handle[view.Count]);
                return null;
            case Template template:
                Equal("\"Blue\"", template.GetJson(1, "Team"));
                return template.Columns[2].ToArray<Stats>()[0].Title;
            case Value value:
                True(value.ToText() == "nobody" || value.ToText().StartsWith("title "));
                return value.Retain();
            case OwnedValue owned:
                return owned.Value;
            case Document document:
                Same([1, 2], document.GetNode(0).Children);
                return null;
            default:
                ((UidRegistry)thing).Assign();
                return null;
        }
    }

    public void DisposingDuringACallWaitsForIt()
    {
        for (int round = 0; round < 60; round++)
        {
            var types = new TypeRegistry();
            types.Define<Stats>();
            var cache = new PrefabCache(types);
            Prefab prefab = cache.LoadBytes(guardFile);
            Document document = Document.LoadBytes(modelFile);
            cache.Dispose();
            Race(types, () => Equal("Speed", types.Find("Stats")!.Fields[1].Name));
            Race(prefab, () => Equal(guardFile.Length, prefab.Collection.SaveBytes().Length));
            Race(document, () => Same([1, 2], document.GetNode(0).Children));
        }
    }

    private static void Race(IDisposable victim, Action use)
    {
        using var started = new ManualResetEventSlim();
        Task user = Task.Run(() => Throws<ObjectDisposedException>(() =>
        {
            for (started.Set(); ;) use();
        }));
        started.Wait();
        victim.Dispose();
        user.Wait();
    }
}
