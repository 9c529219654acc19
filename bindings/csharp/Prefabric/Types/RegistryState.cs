using System.Collections.Concurrent;

namespace Prefabric;

/// <summary>What the binding knows of one native registry. Every reference to that registry shares it.</summary>
internal sealed class RegistryState
{
    private static long lastStamp;

    // For each registered name, the full names of the C# types that were defined as it. A Type would keep an
    // assembly from being unloaded, and would not match its own successor.
    private readonly ConcurrentDictionary<string, string[]> owners = new();
    private long stamp = Interlocked.Increment(ref lastStamp);

    /// <summary>Unique in the process, and new after each call that may change a type. Never zero.</summary>
    public long Stamp => Volatile.Read(ref stamp);

    /// <summary>Wraps each native call that may change a type, and passes its status on.</summary>
    public uint Changed(uint status)
    {
        Interlocked.Exchange(ref stamp, Interlocked.Increment(ref lastStamp));
        return status;
    }

    /// <summary>Notes which C# types now stand for these names.</summary>
    public void Adopt(IEnumerable<TypeDefinition> definitions)
    {
        foreach (TypeDefinition type in definitions)
        {
            if (type.Source is not { } source) continue;
            owners.AddOrUpdate(type.Name, [source], (_, known) => [.. known.Union([source])]);
        }
        Changed(PF_OK);
    }

    /// <summary>Throws if the name belongs to another C# type than <paramref name="source"/>.</summary>
    public void RequireOwner(string name, string? source, ErrorCode code)
    {
        if (source != null && owners.TryGetValue(name, out string[]? known) && Array.IndexOf(known, source) < 0)
            throw Clash(name, known[known.Length - 1], source, code);
    }

    /// <summary>Throws if two of the definitions come from different C# types of one name.</summary>
    public static void RequireDistinct(TypeDefinition[] definitions)
    {
        var sources = new Dictionary<string, string>();
        foreach (TypeDefinition type in definitions)
        {
            if (Required(type).Source is not { } source) continue;
            if (sources.TryGetValue(type.Name, out string? other) && other != source)
                throw Clash(type.Name, other, source, ErrorCode.Conflict);
            sources[type.Name] = source;
        }
    }

    private static PrefabricException Clash(string name, string first, string second, ErrorCode code) =>
        new(code, $"{first} and {second} are both called {name}; give one of them another [StoredName]");
}
