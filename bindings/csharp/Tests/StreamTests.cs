internal class StreamTests : Fixture
{
    /// <summary>Gives its bytes a few at a time and for ever, as a network might.</summary>
    private sealed class Endless(Action onRead) : MemoryStream
    {
        public override async Task<int> ReadAsync(byte[] buffer, int offset, int count, CancellationToken token)
        {
            await Task.Yield();
            onRead();
            return 7;
        }
    }

    private static T Await<T>(Task<T> task) => task.GetAwaiter().GetResult();

    private static MemoryStream Written(Func<Stream, Task> save)
    {
        var stream = new MemoryStream();
        save(stream).GetAwaiter().GetResult();
        stream.Position = 0;
        return stream;
    }

    public void TypesPrefabsAndScenesGoThroughStreams()
    {
        using var types = new TypeRegistry();
        Await(types.LoadAsync(Written(stream => Types.SaveAsync(stream))));
        using var cache = new PrefabCache(types);
        using Prefab guard = Await(cache.LoadAsync(Written(stream => Guard.Collection.SaveAsync(stream))));
        MemoryStream saved = Written(stream => Scene.SaveAsync(stream, FileFormat.Binary));
        Same(Scene.SaveBytes(FileFormat.Binary), saved.ToArray());
        using Collection scene = Await(Collection.LoadAsync(cache, saved));
        Equal((Guard.Id, 80, true), (guard.Id, scene.GetRoots()[0].Get<Stats>().Hp, saved.CanRead));

        First.Set(First.Get<Stats>() with { Hp = 5 });
        Await(scene.ReloadAsync(Written(stream => Scene.SaveAsync(stream))));
        Equal(5, scene.GetRoots()[0].Get<Stats>().Hp);
    }

    public void PacksAndModelsGoThroughStreams()
    {
        using var types = new TypeRegistry();
        using var cache = new PrefabCache(types);
        Await(cache.LoadPackAsync(Written(stream => Cache.SavePackAsync(stream))));
        Equal(80, cache.Find("Actor:Guard")!.Root.Get<Stats>().Hp);

        using FileStream file = File.OpenRead("examples/robot.gltf");
        using Document streamed = Await(Document.LoadAsync(file)), direct = Document.Load("examples/robot.gltf");
        Equal(direct.Count(DocumentPart.Node), streamed.Count(DocumentPart.Node));
        Equal(direct.GetText(DocumentPart.Node, 1), streamed.GetText(DocumentPart.Node, 1));
    }

    public void ASaveGameIsOfTheMomentOfTheCall()
    {
        Scene.StartGame();
        StatsOf(First).SetRuntime(First.Get<Stats>() with { Hp = 5 });
        MemoryStream save = Written(stream =>
        {
            Task saving = Scene.SaveGameAsync(stream);
            StatsOf(First).SetRuntime(First.Get<Stats>() with { Hp = 1 });
            return saving;
        });
        Await(Scene.LoadGameAsync(save));
        Equal(5, Scene.GetRoots()[0].Get<Stats>().Hp);
    }

    public void CancellingChangesNothing()
    {
        using var source = new CancellationTokenSource();
        var endless = new Endless(source.Cancel);
        Throws<OperationCanceledException>(() => Await(Cache.LoadAsync(endless, null, source.Token)));
        var before = new MemoryStream(Scene.SaveBytes());
        First.Set(First.Get<Stats>() with { Hp = 5 });
        Throws<OperationCanceledException>(() => Await(Scene.ReloadAsync(before, true, source.Token)));
        var output = new MemoryStream();
        Throws<OperationCanceledException>(() => Await(Scene.SaveAsync(output, cancellationToken: source.Token)));
        Equal((5, 0L), (First.Get<Stats>().Hp, output.Length));
    }

    public void BadStreamsAreRefused()
    {
        using var small = new PrefabCache(Types, new CacheOptions { Limits = new Limits { FileBytes = 100 } });
        int reads = 0;
        Fails(ErrorCode.Limit, () => Await(Collection.LoadAsync(small, new Endless(() => reads++))));
        Equal(15, reads);
        Fails(ErrorCode.Damaged, () => Await(Collection.LoadAsync(Cache, new MemoryStream([1, 2, 3]))));
        Throws<ArgumentException>(() => Await(Scene.SaveAsync(new MemoryStream([], writable: false))));
    }
}
