using System.Reflection;

namespace Prefabric;

/// <summary>Describes C# structs and enums from their fields and attributes.</summary>
internal static class Reflector
{
    /// <summary>The type first, then the structs and enums that it holds by value, at any depth.</summary>
    public static TypeDefinition[] DescribeAll(Type type, int? size = null)
    {
        var types = new List<Type>();
        string kind = Kinds.Of(type, types);
        if (!types.Contains(type))
            throw new ArgumentException($"{type} stands for the kind {kind}, and needs no definition.");
        TypeDefinition[] definitions = DescribeUsed(type);
        if (size != null && Layout.Of(type).Size != size)
            throw new ArgumentException($"{type} is not laid out as a C struct would be.");
        return definitions;
    }

    /// <summary>The structs and enums that must be registered for the types' kinds to exist.</summary>
    public static TypeDefinition[] DescribeUsed(params Type[] roots)
    {
        var types = new List<Type>();
        foreach (Type root in roots) Kinds.Of(root, types);
        var definitions = new List<TypeDefinition>();
        for (int index = 0; index < types.Count; index++) definitions.Add(Describe(types[index], types));
        return [.. definitions];
    }

    /// <summary>A definition with what the type's own attributes say, and no fields yet.</summary>
    public static TypeDefinition Begin(Type type)
    {
        var definition = new TypeDefinition(Kinds.NameOf(type))
        {
            Version = type.GetCustomAttribute<TypeVersionAttribute>()?.Version ?? 0,
            Source = Kinds.SourceOf(type),
            AttributesJson = type.GetCustomAttribute<AttributesJsonAttribute>()?.Json,
        };
        foreach (FormerNameAttribute former in InOrder(type.GetCustomAttributes<FormerNameAttribute>(), type.Name))
            definition.Renames.Add(new Rename(former.Name, null, former.Version));
        definition.Conversions.AddRange(type.GetCustomAttributes<ConversionAttribute>());
        return definition;
    }

    public static FieldDefinition AddField(TypeDefinition definition, Member member, string kind)
    {
        var field = new FieldDefinition(member.Name, kind)
        {
            DefaultJson = member.Attribute<DefaultJsonAttribute>()?.Json,
            IsTransient = member.IsTransient,
            AttributesJson = member.Attribute<AttributesJsonAttribute>()?.Json,
        };
        definition.Fields.Add(field);
        AddRenames(definition, member);
        return field;
    }

    private static TypeDefinition Describe(Type type, List<Type> used)
    {
        TypeDefinition definition = Begin(type);
        if (type.IsEnum) AddMembers(definition, type);
        else AddFields(definition, type, used);
        return definition;
    }

    private static void AddMembers(TypeDefinition definition, Type type)
    {
        definition.EnumKind = Kinds.Of(Enum.GetUnderlyingType(type));
        foreach (FieldInfo member in Reflected.ConstantsOf(type))
        {
            object value = member.GetRawConstantValue()!;
            long bits = value is ulong large ? unchecked((long)large) : Convert.ToInt64(value, null);
            definition.Members.Add(new EnumMember(Kinds.NameOf(member), bits));
            AddRenames(definition, new Member(member));
        }
    }

    private static void AddFields(TypeDefinition definition, Type type, List<Type> used)
    {
        foreach (Member member in Member.Of(type)) AddField(definition, member, KindOf(member, used));
        Layout layout = Layout.Of(type);
        (definition.Size, definition.Align) = (layout.Size, layout.Align);
        for (int index = 0; index < layout.Fields.Count; index++)
            (_, definition.Fields[index].Offset, definition.Fields[index].Size) = layout.Fields[index];
        if (Array.Find(Reflected.ConstructorsOf(type), it => it.GetParameters().Length == 0) is { } constructor)
        {
            definition.Defaults = new byte[layout.Size];
            Layout.Write(constructor.Invoke(null), definition.Defaults, 0);
        }
    }

    private static string KindOf(Member member, List<Type> used)
    {
        try
        {
            return member.Attribute<KindAttribute>()?.Kind ?? Kinds.Of(member.Type, used);
        }
        catch (ArgumentException refusal)
        {
            throw member.Refusal(refusal.Message);
        }
    }

    /// <summary>Oldest first; an undated one is the latest.</summary>
    private static FormerNameAttribute[] InOrder(IEnumerable<FormerNameAttribute> given, string owner)
    {
        FormerNameAttribute[] names = [.. given];
        if (names.Count(former => former.Version == 0) > 1)
            throw new ArgumentException($"{owner} has several former names; give each its Version.");
        return [.. names.OrderBy(former => former.Version == 0 ? int.MaxValue : former.Version)];
    }

    private static void AddRenames(TypeDefinition definition, Member member)
    {
        FormerNameAttribute[] names = InOrder(member.Attributes<FormerNameAttribute>(), member.Name);
        for (int index = 0; index < names.Length; index++)
        {
            string next = index + 1 < names.Length ? names[index + 1].Name : member.Name;
            definition.Renames.Add(new Rename(names[index].Name, next, names[index].Version));
        }
    }
}
