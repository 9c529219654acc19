namespace Prefabric;

/// <summary>Turns the bytes of a default into JSON, before its type is registered anywhere.</summary>
internal static unsafe class DefaultsJson
{
    /// <summary>A registry of the library's own types, which writes the JSON of every kind but the user's.</summary>
    public static TypeRegistry BuiltIns { get; } = new();

    /// <summary>Null for a handle, which gives no default.</summary>
    public static string? Of(string kind, byte[] bytes, TypeDefinition[] definitions)
    {
        if (kind[kind.Length - 1] == ']')
        {
            int open = kind.LastIndexOf('['), count = int.Parse(kind.Substring(open + 1).TrimEnd(']'), provider: null);
            int size = bytes.Length / count;
            string?[] items = Tabulate(
                (nuint)count, index => Of(kind.Substring(0, open), Part(bytes, (int)index * size, size), definitions));
            return items.Contains(null) ? null : $"[{string.Join(", ", items)}]";
        }
        if (kind is "ref" or "string" or "any" or "bag" || kind[kind.Length - 1] == '>')
        {
            return bytes.All(part => part == 0)
                ? null
                : throw new PrefabricException(ErrorCode.InvalidArgument, $"it holds a handle of kind {kind}");
        }
        if (Array.Find(definitions, it => it.Name == kind) is not { } type) return OfBuiltIn(kind, bytes);
        return type.EnumKind == null ? OfStruct(type, bytes, definitions) : OfEnum(type, bytes);
    }

    /// <summary>For a name, which holds no quote or control character.</summary>
    public static string Quoted(string name) => $"\"{name.Replace("\\", "\\\\")}\"";

    private static string OfStruct(TypeDefinition type, byte[] bytes, TypeDefinition[] definitions)
    {
        var parts = new List<string>();
        foreach (FieldDefinition field in type.Fields.Where(it => !it.IsTransient))
        {
            if (Of(field.Kind, Part(bytes, field.Offset, field.Size), definitions) is { } json)
                parts.Add($"{Quoted(field.Name)}: {json}");
        }
        return $"{{{string.Join(", ", parts)}}}";
    }

    private static string OfEnum(TypeDefinition type, byte[] bytes)
    {
        string number = OfBuiltIn(type.EnumKind!, bytes);
        long bits = number[0] == '-'
            ? long.Parse(number, System.Globalization.CultureInfo.InvariantCulture)
            : unchecked((long)ulong.Parse(number, provider: null));
        return Quoted(type.Members.Find(member => member.Value == bits).Name
            ?? throw new PrefabricException(ErrorCode.WrongType, $"{number} is not a member of {type.Name}"));
    }

    private static string OfBuiltIn(string kind, byte[] bytes)
    {
        ulong made;
        fixed (byte* start = bytes)
            Check(pf_value_from_array(BuiltIns.Raw, Utf8(kind), start, (nuint)bytes.Length, 1, &made));
        using var array = new OwnedValue(made);
        string json = array.Value.ToJson(BuiltIns, $"array<{kind}>");
        return json.Substring(1, json.Length - 2).Trim();
    }

    private static byte[] Part(byte[] bytes, int start, int size) => [.. new ArraySegment<byte>(bytes, start, size)];
}
