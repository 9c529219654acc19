using System.Diagnostics.CodeAnalysis;

namespace Prefabric;

/// <summary>A member of an enum. For an enum of kind "u64", the value has the same bits.</summary>
public readonly record struct EnumMember(string Name, long Value);

/// <summary>A rename of a field, an enum member or the type itself.</summary>
/// <param name="From">The former name.</param>
/// <param name="To">The next name, or null if <paramref name="From"/> was the name of the type.</param>
/// <param name="Version">The version that made it, from 2. Zero means this one, unless the registry knows it.</param>
public readonly record struct Rename(string From, string? To, int Version = 0);

/// <summary>A field of a struct.</summary>
public sealed unsafe class FieldDefinition(string name, string kind)
{
    /// <summary>Its name.</summary>
    public string Name { get; set; } = name;
    /// <summary>Such as "i32", "Stats", "f32[4]" or "array&lt;ref&gt;".</summary>
    public string Kind { get; set; } = kind;
    /// <summary>Its default as JSON, if it has one.</summary>
    public string? DefaultJson { get; set; }

    /// <summary>Its attributes for inspectors as a JSON object, if it has any.</summary>
    public string? AttributesJson { get; set; }
    /// <summary>Whether it is zero on spawn, never saved or compared, and kept through re-instancing.</summary>
    public bool IsTransient { get; set; }
    /// <summary>Where it lies in the struct. Ignored if the type's size is zero.</summary>
    public int Offset { get; set; }
    /// <summary>Its size, to check the kind against; zero skips the check.</summary>
    public int Size { get; set; }

    internal static FieldDefinition From(pf_field_def raw) => new(Text(raw.name), Text(raw.kind))
    {
        DefaultJson = OptionalText(raw.default_json),
        IsTransient = (raw.flags & PF_FIELD_TRANSIENT) != 0,
        Offset = (int)raw.offset,
        Size = (int)raw.size,
    };

    internal pf_field_def ToNative(Arena arena) => new()
    {
        struct_size = (uint)sizeof(pf_field_def),
        flags = Flag(IsTransient, PF_FIELD_TRANSIENT),
        name = arena.Text(Name),
        kind = arena.Text(Kind),
        offset = Index(Offset),
        size = Index(Size),
        default_json = arena.Text(DefaultJson),
    };
}

/// <summary>A struct or an enum: one to register, or a copy of one that is registered.</summary>
public sealed unsafe class TypeDefinition
{
    /// <summary>Starts a definition, for a type that has no C# struct.</summary>
    public TypeDefinition(string name, params FieldDefinition[] fields) => (Name, Fields) = (name, [.. fields]);

    /// <summary>Its name.</summary>
    public string Name { get; set; }
    /// <summary>Its version. Zero lets the registry count.</summary>
    public int Version { get; set; }
    /// <summary>The size of a struct. Zero lays the fields out as C would.</summary>
    public int Size { get; set; }
    /// <summary>The alignment of a struct. Zero takes that of its fields.</summary>
    public int Align { get; set; }
    /// <summary>The integer kind of an enum, such as "u8"; null for a struct.</summary>
    public string? EnumKind { get; set; }
    /// <summary>The fields of a struct.</summary>
    public List<FieldDefinition> Fields { get; }
    /// <summary>The members of an enum.</summary>
    public List<EnumMember> Members { get; } = [];
    /// <summary>Its former names, and those of its fields or members.</summary>
    public List<Rename> Renames { get; } = [];

    /// <summary>The conversions of a struct, in the order that they apply.</summary>
    public List<ConversionAttribute> Conversions { get; } = [];

    /// <summary>Its own attributes for inspectors as a JSON object, if it has any.</summary>
    public string? AttributesJson { get; set; }

    internal byte[]? Defaults { get; set; }

    /// <summary>The full name of the C# type that it describes, unless that chose its stored name.</summary>
    internal string? Source { get; set; }

    /// <summary>
    /// Describes a C# struct or enum by reflection, and after it the structs and enums that it holds by value.
    /// </summary>
    public static TypeDefinition[] Of<[DynamicallyAccessedMembers(Reflected.Members)] T>() where T : unmanaged =>
        Reflector.DescribeAll(Reflected.Keep(typeof(T)), sizeof(T));

    /// <summary>Describes a class, struct or enum by reflection, and after it the types of its members.</summary>
    public static TypeDefinition[] Of([DynamicallyAccessedMembers(Reflected.Members)] Type type) =>
        CodecBuilder.IsUnmanaged(Reflected.Keep(Required(type)))
            ? Reflector.DescribeAll(type)
            : Shape.Of(type).Describe(withDefaults: true);

    /// <summary>
    /// Keeps a type's members through trimming and Native AOT. Call it for each type that you use without naming it in
    /// a <c>Define</c> or <c>Redefine</c>, such as the type of a member.
    /// </summary>
    public static void Keep<[DynamicallyAccessedMembers(Reflected.Members)] T>() => Reflected.Keep(typeof(T));

    /// <inheritdoc/>
    public override string ToString() => Name;

    internal static pf_type_def* ToNative(TypeDefinition[] definitions, Arena arena)
    {
        RegistryState.RequireDistinct(Required(definitions));
        return arena.Copy(Array.ConvertAll(definitions, definition => definition.ToNative(arena)));
    }

    private pf_type_def ToNative(Arena arena)
    {
        var raw = new pf_type_def { struct_size = (uint)sizeof(pf_type_def), version = Index(Version) };
        raw.name = arena.Text(Name);
        raw.enum_kind = arena.Text(EnumKind);
        if (raw.enum_kind == null) (raw.size, raw.align) = (Index(Size), Index(Align));
        if (Defaults != null && Defaults.Length != raw.size)
            throw new ArgumentException(
                $"{Name} has defaults from its constructor, so its size must stay {Defaults.Length}.");
        raw.defaults = arena.Copy(Defaults);
        raw.fields =
            arena.Copy(Fields.ConvertAll(field => Required(field).ToNative(arena)).ToArray(), out raw.field_count);
        raw.members = arena.Copy(Members.ConvertAll(member => ToNative(member, arena)).ToArray(), out raw.member_count);
        raw.renames = arena.Copy(Renames.ConvertAll(rename => ToNative(rename, arena)).ToArray(), out raw.rename_count);
        raw.conversions =
            arena.Copy(Conversions.ConvertAll(it => Required(it).ToNative(arena)).ToArray(), out raw.conversion_count);
        var attributes = Fields.Select(field => ((string?)field.Name, field.AttributesJson))
            .Append((null, AttributesJson));
        raw.attributes = arena.Copy(
            attributes.Where(it => it.Item2 != null).Select(it => ToNative(it.Item1, it.Item2, arena)).ToArray(),
            out raw.attribute_count);
        return raw;
    }

    private static pf_attributes_def ToNative(string? field, string? json, Arena arena) =>
        new() { struct_size = (uint)sizeof(pf_attributes_def), field = arena.Text(field), json = arena.Text(json) };

    private static string? AttributesOf(pf_types types, byte[]? type, string? field)
    {
        var found = new pf_attributes { struct_size = (uint)sizeof(pf_attributes) };
        Check(pf_types_attributes(types, type, Utf8(field), &found));
        return Text(found.json) is var json and not "{}" ? json : null;
    }

    private static pf_member_def ToNative(EnumMember member, Arena arena) =>
        new() { struct_size = (uint)sizeof(pf_member_def), name = arena.Text(member.Name), value = member.Value };

    private static pf_rename_def ToNative(Rename rename, Arena arena) => new()
    {
        struct_size = (uint)sizeof(pf_rename_def),
        version = Index(rename.Version),
        from = arena.Text(rename.From),
        to = arena.Text(rename.To),
    };

    /// <summary>The caller holds <paramref name="types"/>, which lends the text.</summary>
    internal static TypeDefinition From(pf_types types, pf_type_info info)
    {
        var type = new TypeDefinition(Text(info.name))
        {
            Version = (int)info.version,
            Size = (int)info.size,
            Align = (int)info.align,
            EnumKind = OptionalText(info.enum_kind),
        };
        byte[]? name = Utf8(type.Name);
        for (nuint index = 0; index < info.field_count; index++)
        {
            var field = new pf_field_def { struct_size = (uint)sizeof(pf_field_def) };
            Check(pf_types_field_at(types, name, index, &field));
            type.Fields.Add(FieldDefinition.From(field));
        }
        type.AttributesJson = AttributesOf(types, name, null);
        foreach (FieldDefinition field in type.Fields) field.AttributesJson = AttributesOf(types, name, field.Name);
        for (nuint index = 0; index < info.member_count; index++)
        {
            var member = new pf_member_def { struct_size = (uint)sizeof(pf_member_def) };
            Check(pf_types_member_at(types, name, index, &member));
            type.Members.Add(new EnumMember(Text(member.name), member.value));
        }
        for (nuint index = 0; index < info.rename_count; index++)
        {
            var rename = new pf_rename_def { struct_size = (uint)sizeof(pf_rename_def) };
            Check(pf_types_rename_at(types, name, index, &rename));
            type.Renames.Add(new Rename(Text(rename.from), OptionalText(rename.to), (int)rename.version));
        }
        for (nuint index = 0; index < info.conversion_count; index++)
        {
            var conversion = new pf_conversion_def { struct_size = (uint)sizeof(pf_conversion_def) };
            Check(pf_types_conversion_at(types, name, index, &conversion));
            type.Conversions.Add(ConversionAttribute.Of(conversion));
        }
        return type;
    }
}
