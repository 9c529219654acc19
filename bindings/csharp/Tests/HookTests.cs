internal class HookTests : Fixture
{
    /// <summary>One folder, "pak", in memory.</summary>
    private sealed class Pak : FileSystem
    {
        public Dictionary<string, byte[]> Files { get; } = [];

        public override FileDescription? Describe(string path)
        {
            if (path == "pak") return new FileDescription { IsFolder = true };
            return Files.TryGetValue(path, out byte[]? bytes) ? new FileDescription { Size = bytes.Length } : null;
        }

        public override byte[] Read(string path) =>
            Files[path].Length > 0 ? Files[path] : throw new InvalidDataException("a scratched disc");

        public override IEnumerable<string> List(string folder) => Files.Keys.Select(path => path.Substring(4));

        public override void Write(string path, byte[] bytes) => Files[path] = bytes;

        public override void Remove(string path) => Files.Remove(path);
    }

    public void AProjectLivesInTheHostsFiles()
    {
        var pak = new Pak();
        Library.SetFileSystem(pak);
        try
        {
            Guard.Collection.Save("pak/guard.prefab");
            Scene.Save("pak/level.scene");
            using var game = new PrefabCache(Types, new CacheOptions { Folder = "pak" });
            using Collection level = Collection.Load(game, "pak/level.scene");
            Same(["Guard", "Gun"], Names(level.GetObjects()));
            Guard.Delete();
            Same(["pak/level.scene"], pak.Files.Keys);

            Fails(ErrorCode.NotFound, () => Collection.Load(game, "pak/none.scene"));
            pak.Files["pak/empty.scene"] = [];
            Exception failure = Fails(ErrorCode.Io, () => Collection.Load(game, "pak/empty.scene"));
            True(failure.InnerException is InvalidDataException && !Directory.Exists("pak"));
        }
        finally { Library.SetFileSystem(null); }
    }

    public void MemoryInUseFollowsAScene()
    {
        Scene.Create("Bard").Add<Stats>().SetText("Title", new string('a', 10_000_000));
        long full = Library.MemoryInUse;
        Scene.Dispose();
        True(full - Library.MemoryInUse > 10_000_000);
    }
}
