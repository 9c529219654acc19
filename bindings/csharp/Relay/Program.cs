// The middle of the interop test: loads a project that another language wrote, edits the scene, and saves it as binary.
using Prefabric;

if (args is not [string input, string output])
{
    Console.Error.WriteLine("usage: Relay IN_FOLDER OUT_FOLDER");
    return 2;
}
try
{
    using var types = new TypeRegistry();
    types.Define<Stats>();
    types.Load(Path.Combine(input, "project.types"));
    using var cache = new PrefabCache(types, new CacheOptions { Folder = input });
    var warnings = new List<ReportEntry>();
    using var scene = Collection.Load(cache, Path.Combine(input, "level.scene"), warnings);
    foreach (ReportEntry warning in warnings) Console.Error.WriteLine($"Relay: {warning}");

    foreach (SceneComponent component in scene.GetObjects().SelectMany(thing => thing.GetComponents<Stats>()))
    {
        Stats stats = component.Get<Stats>();
        stats.Hp++;
        component.Set(stats);
    }
    Directory.CreateDirectory(output);
    scene.Save(Path.Combine(output, "level.scene"), FileFormat.Binary);
    return 0;
}
catch (PrefabricException failure)
{
    Console.Error.WriteLine($"Relay: {failure.Message}");
    return 1;
}

internal struct Stats()
{
    [StoredName("hp")] public int Hp = 100;
    [StoredName("speed")] public double Speed = 1.5;
    [StoredName("title"), Kind("string")] public Value Title = default;
    [StoredName("target")] public Handle Target = default;
}
