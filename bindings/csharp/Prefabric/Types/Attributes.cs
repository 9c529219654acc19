namespace Prefabric;

internal static class Targets
{
    public const AttributeTargets Types = AttributeTargets.Class | AttributeTargets.Struct | AttributeTargets.Enum;
    public const AttributeTargets Members = AttributeTargets.Field | AttributeTargets.Property;
}

/// <summary>The name that files know a type, field or enum member by, if it is not its name in C#.</summary>
[AttributeUsage(Targets.Types | Targets.Members, Inherited = false)]
public sealed class StoredNameAttribute(string name) : Attribute
{
    /// <summary>The name.</summary>
    public string Name { get; } = name;
}

/// <summary>A name that a type, field or enum member had before. Stored values follow the rename.</summary>
[AttributeUsage(Targets.Types | Targets.Members, AllowMultiple = true, Inherited = false)]
public sealed class FormerNameAttribute(string name) : Attribute
{
    /// <summary>The name.</summary>
    public string Name { get; } = name;
    /// <summary>
    /// The version of the type that gave the name up, from 2. Zero means this one, unless the registry knows it.
    /// </summary>
    public int Version { get; set; }
}

/// <summary>
/// The version of a type. Without it the registry counts: 1, and one more for each definition with new renames.
/// </summary>
[AttributeUsage(Targets.Types, Inherited = false)]
public sealed class TypeVersionAttribute(int version) : Attribute
{
    /// <summary>The version, from 1.</summary>
    public int Version { get; } = version;
}

/// <summary>
/// The kind of a field, where its C# type does not say it: "string" or "array&lt;ref&gt;" on a <see cref="Value"/>.
/// </summary>
[AttributeUsage(Targets.Members)]
public sealed class KindAttribute(string kind) : Attribute
{
    /// <summary>The kind.</summary>
    public string Kind { get; } = kind;
}

/// <summary>The default of a field, as JSON. It wins over what a constructor or an initialiser sets.</summary>
[AttributeUsage(Targets.Members)]
public sealed class DefaultJsonAttribute(string json) : Attribute
{
    /// <summary>The JSON.</summary>
    public string Json { get; } = json;
}

/// <summary>The field is zero on spawn, never saved or compared, and kept through re-instancing.</summary>
[AttributeUsage(Targets.Members)]
public sealed class TransientAttribute : Attribute;

/// <summary>
/// What a field or a type tells an inspector, as a JSON object: "range", "tooltip", "unit", "color", "hidden", and any
/// of your own.
/// </summary>
[AttributeUsage(Targets.Types | Targets.Members, Inherited = false)]
public sealed class AttributesJsonAttribute(string json) : Attribute
{
    /// <summary>The JSON.</summary>
    public string Json { get; } = json;
}
