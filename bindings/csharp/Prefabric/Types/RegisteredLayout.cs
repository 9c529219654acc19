namespace Prefabric;

/// <summary>A copy of how a registered type, and those that its fields name, are laid out.</summary>
internal sealed unsafe class RegisteredLayout
{
    private readonly Dictionary<string, string> texts = [];

    public RegisteredLayout(TypeRegistry types, string name)
    {
        long number = NumberOf(types, Utf8(name));
        var waiting = new Stack<string>([name]);
        while (waiting.Count > 0)
        {
            string next = waiting.Pop();
            if (texts.ContainsKey(next) || types.Find(next) is not { } type) continue;
            texts[next] = TextOf(type);
            foreach (FieldDefinition field in type.Fields)
                waiting.Push(field.Kind.Split('<').Last().Split('[', '>')[0]);
        }
        // If another thread changed the type meanwhile, no verdict on this copy may be kept.
        Number = NumberOf(types, Utf8(name)) == number ? number : 0;
    }

    public long Number { get; }

    /// <summary>The layout number of a type, or zero if it is not registered.</summary>
    public static long NumberOf(TypeRegistry types, byte[]? name)
    {
        var info = new pf_type_info { struct_size = (uint)sizeof(pf_type_info) };
        return pf_types_find(types.Raw, name, &info) == PF_OK ? unchecked((long)info.layout) : 0;
    }

    /// <summary>Throws unless the definitions agree with it.</summary>
    public void Require(TypeDefinition[] reflected)
    {
        foreach (TypeDefinition type in reflected)
        {
            string own = TextOf(type);
            if (texts.TryGetValue(type.Name, out string? registered) && registered != own)
                throw new PrefabricException(
                    ErrorCode.WrongType, $"{type.Name} is registered as {registered}, but the C# type is {own}");
        }
    }

    /// <summary>Text that is equal where the bytes mean the same.</summary>
    private static string TextOf(TypeDefinition type)
    {
        var parts = new List<string>();
        foreach (FieldDefinition field in type.Fields)
        {
            // Each language has its own kind for the bytes of a transient field.
            string kind = field.IsTransient ? $"{field.Size} transient bytes" : field.Kind;
            parts.Add($"{field.Name}: {kind} at {field.Offset}");
        }
        foreach (EnumMember member in type.Members) parts.Add($"{member.Name} = {member.Value}");
        parts.Sort(StringComparer.Ordinal);
        return $"{type.EnumKind ?? "struct"} {{{string.Join(", ", parts)}}}";
    }
}
