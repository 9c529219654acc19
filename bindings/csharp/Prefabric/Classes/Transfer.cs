using System.Text;

namespace Prefabric;

/// <summary>One read or write of a whole object: the values that it keeps alive, and its current member.</summary>
internal sealed class Transfer(TypeRegistry types, Type root, SceneComponent? component = null) : IDisposable
{
    // The library's own limit.
    private const int DeepestValue = 40;

    private readonly List<ulong> owned = [];
    private readonly List<(string? Name, int Index)> steps = [];

    public TypeRegistry Types { get; } = types;

    /// <summary>What is being read; null for a type's defaults.</summary>
    public SceneComponent? Component { get; } = component;

    /// <summary>The references that reading has made.</summary>
    public List<Prefab> Prefabs { get; } = [];

    private string Path
    {
        get
        {
            var path = new StringBuilder();
            foreach (var (name, index) in steps) path.Append(name == null ? $"[{index}]" : $".{name}");
            return path.ToString();
        }
    }

    public Step Enter(string name) => Enter(name, 0);

    public Step Enter(int index) => Enter(null, index);

    /// <summary>Takes over a reference to a value, until this is disposed.</summary>
    public ulong Own(ulong value)
    {
        owned.Add(value);
        return value;
    }

    public Prefab? FindPrefab()
    {
        Prefab? found = Component?.FindPrefab(Path.Substring(1));
        if (found is not null) Prefabs.Add(found);
        return found;
    }

    public object NotNull(object? value) =>
        value ?? throw Refusal("is null. Give it a value, or declare its type with a ? to store null");

    /// <summary>For a C# value that cannot be stored.</summary>
    public ArgumentException Refusal(string what) => new($"{root.Name}{Path} {what}.");

    /// <summary>For a stored value that C# cannot hold.</summary>
    public PrefabricException Misfit(string what) => new(ErrorCode.WrongType, $"{root.Name}{Path} {what}");

    /// <summary>As <see cref="Calls.Check"/>, and names the member.</summary>
    public unsafe void Check(uint status)
    {
        if (status != PF_OK)
            throw new PrefabricException((ErrorCode)status, $"{root.Name}{Path}: {Text(pf_last_error())}");
    }

    public void Dispose()
    {
        foreach (ulong value in owned) _ = pf_value_release(value);
        owned.Clear();
    }

    private Step Enter(string? name, int index)
    {
        if (steps.Count == DeepestValue)
            throw Refusal($"is in a cycle, or more than {DeepestValue} members and elements deep");
        steps.Add((name, index));
        return new Step(this);
    }

    public readonly struct Step(Transfer transfer) : IDisposable
    {
        public void Dispose() => transfer.steps.RemoveAt(transfer.steps.Count - 1);
    }
}
