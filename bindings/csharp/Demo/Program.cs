// The main job: load a model, make prefabs of it, nest them, spawn a crowd, override, edit a prefab, save and load.
// Usage: Demo MODEL FOLDER, where FOLDER is an empty folder for the project's files. `make demo-csharp` runs it.
using System.Globalization;
using Prefabric;

const int Crowd = 100, PrintedDepth = 4, PrintedChildren = 4;

if (args is not [string modelPath, string folder])
{
    Console.Error.WriteLine("usage: Demo MODEL FOLDER");
    return 2;
}
CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
try
{
    Run();
    return 0;
}
catch (PrefabricException failure)
{
    Console.Error.WriteLine($"demo: {failure.Message}");
    return 1;
}

void Run()
{
    using PrefabCache cache = OpenProject();
    using var scene = new Collection(cache);

    Console.WriteLine("== The model, as a prefab");
    using Prefab model = ImportModel(cache);
    PrintTree(model.Root, 0);

    Console.WriteLine("\n== The guard prefab, which nests the model and a sword prefab");
    SceneObject first = BuildGuard(scene, model);
    using Prefab sword = WeaponOf(first).CreatePrefab("Item:Sword");
    using Prefab guard = first.CreatePrefab("Actor:Guard");
    PrintWithOverrides(guard.Root);

    Console.WriteLine("\n== The captain, a variant of the guard"); // A prefab made of an instance is a variant.
    first.SetName("Captain");
    first.Set(first.Get<Stats>() with { Hp = 150 });
    using Prefab captain = first.CreatePrefab("Actor:Captain");
    PrintWithOverrides(captain.Root);

    Console.WriteLine($"\n== A veteran with overrides, in a crowd of {Crowd} guards");
    LocalTransform[] places =
        [.. Enumerable.Range(0, Crowd).Select(index => LocalTransform.At(new Vec3(2 * index, 0, 0)))];
    var crowd = new Handle[Crowd];
    scene.InstantiateMany(guard, Crowd, places, crowd);
    SceneObject veteran = scene.GetObject(crowd[0])!.Value, recruit = scene.GetObject(crowd[^1])!.Value;
    MakeVeteran(veteran);
    PrintWithOverrides(veteran);

    Console.WriteLine(
        "\n== A recruit, after the guard prefab gets hp 80 and speed 2, and the veteran's new tassel is applied");
    guard.Root.Set(guard.Root.Get<Stats>() with { Hp = 80, Speed = 2 });
    scene.Create("Tassel", WeaponOf(veteran)).Apply(sword); // Through the guard, down into the sword.
    PrintWithOverrides(recruit);

    Console.WriteLine("\n== Saving");
    scene.Save(Path.Combine(folder, "level.scene"));
    PrintReport("file", cache.SaveAll());

    Console.WriteLine("\n== The veteran, who keeps his overrides and follows the prefabs in the rest");
    Console.WriteLine($"{scene.GetObjects().Length} objects");
    PrintWithOverrides(veteran);

    Console.WriteLine("\n== The veteran, loaded from the files");
    LoadAndPrint(scene.Path, veteran.Id);
}

PrefabCache OpenProject()
{
    using var types = new TypeRegistry(); // The cache keeps the registry alive.
    types.Define<Stats>();
    types.Save(Path.Combine(folder, "prefabric.types")); // The tool and the editor read the types from this file.
    return new PrefabCache(types, new CacheOptions { Folder = folder, FineOverrides = true });
}

Prefab ImportModel(PrefabCache cache)
{
    using var document = Document.Load(modelPath);
    var warnings = new List<ReportEntry>();
    Prefab model = cache.Import(document, "Model:Body", report: warnings);
    PrintReport("warning", warnings);
    return model;
}

// Builds a guard in the scene, with the model as its body and a sword on the model's first node.
static SceneObject BuildGuard(Collection scene, Prefab model)
{
    SceneObject guard = scene.Create("Guard");
    SceneObject body = scene.Instantiate(model, guard);
    SceneObject sword = scene.Create("Sword", body.GetChildren().FirstOrDefault(body));
    scene.Create("Gem", sword);
    guard.Add(new Stats { Weapon = sword });
    return guard;
}

// Overrides a field, a name and a removal, and adds an object.
static void MakeVeteran(SceneObject guard)
{
    SceneObject sword = WeaponOf(guard);
    guard.Set(guard.Get<Stats>() with { Hp = 250 });
    sword.SetName("Old sword");
    sword.Find("Gem")!.Value.Destroy();
    guard.Collection.Create("Medal", guard);
}

// Opens the project as another process would, and finds an object of the level by its UUID.
void LoadAndPrint(string level, Guid id)
{
    using PrefabCache cache = OpenProject();
    var warnings = new List<ReportEntry>();
    using var scene = Collection.Load(cache, level, warnings);
    PrintReport("warning", warnings);
    Console.WriteLine($"{scene.GetObjects().Length} objects");
    PrintWithOverrides(scene.GetObject(scene.FindId(id))!.Value);
}

static SceneObject WeaponOf(SceneObject guard) => guard.Collection.GetObject(guard.Get<Stats>().Weapon)!.Value;

static void PrintReport(string label, IEnumerable<ReportEntry> report)
{
    foreach (ReportEntry entry in report) Console.WriteLine($"{label}: {entry.Message}");
}

// Names come from the model, so keep their control characters away from the terminal.
static string Printable(SceneObject thing) =>
    string.Concat(thing.Name.Select(unit => char.IsControl(unit) ? '?' : unit));

// A large model is cut short: deep levels are left out, as is the middle of a long list of children.
static void PrintTree(SceneObject thing, int depth)
{
    string indent = new(' ', 2 * depth), line = $"{thing.Id}  {indent}{Printable(thing)}";
    if (thing.GetComponent<Stats>()?.Get<Stats>() is { } stats)
        line += $"  hp {stats.Hp}, speed {stats.Speed}, weapon {Printable(WeaponOf(thing))}";
    Console.WriteLine(line);

    SceneObject[] children = thing.GetChildren();
    int leftOut = 0;
    for (int index = 0; index < children.Length; index++)
    {
        if (depth < PrintedDepth && (index + 1 < PrintedChildren || index + 1 == children.Length))
            PrintTree(children[index], depth + 1);
        else leftOut++;
    }
    if (leftOut > 0) Console.WriteLine($"{"",40}{indent}(and {leftOut} more)");
}

static void PrintWithOverrides(SceneObject thing)
{
    PrintTree(thing, 0);
    PrintReport("override", thing.ListOverrides());
}

internal struct Stats()
{
    public int Hp = 100;
    public float Speed = 1.5f;
    public Handle Weapon = default;
}
