using System.Reflection;

namespace Prefabric;

/// <summary>Describes C# structs and enums from their fields and attributes.</summary>
internal static class Reflector
{
    /// <summary>The type first, then the structs and enums that it holds by value, at any depth.</summary>
    public static TypeDefinition[] DescribeAll(Type type, int size)
    {
        var types = new List<Type>();
        string kind = Kinds.Of(type, types);
        if (!types.Contains(type))
            throw new ArgumentException($"{type} stands for the kind {kind}, and needs no definition.");
        TypeDefinition[] definitions = DescribeUsed(type);
        if (Layout.Of(type).Size != size)
            throw new ArgumentException($"{type} is not laid out as a C struct would be.");
        return definitions;
    }

    /// <summary>The structs and enums that must be registered for the type's kind to exist.</summary>
    public static TypeDefinition[] DescribeUsed(Type type)
    {
        var types = new List<Type>();
        Kinds.Of(type, types);
        var definitions = new List<TypeDefinition>();
        for (int index = 0; index < types.Count; index++) definitions.Add(Describe(types[index], types));
        return [.. definitions];
    }

    private static TypeDefinition Describe(Type type, List<Type> used)
    {
        var definition = new TypeDefinition(Kinds.NameOf(type))
        {
            Version = type.GetCustomAttribute<TypeVersionAttribute>()?.Version ?? 0,
        };
        foreach (FormerNameAttribute former in FormerNames(type))
            definition.Renames.Add(new Rename(former.Name, null, former.Version));
        definition.Conversions.AddRange(type.GetCustomAttributes<ConversionAttribute>());
        if (type.IsEnum) AddMembers(definition, type);
        else AddFields(definition, type, used);
        return definition;
    }

    private static void AddMembers(TypeDefinition definition, Type type)
    {
        definition.EnumKind = Kinds.Of(Enum.GetUnderlyingType(type));
        FieldInfo[] members = type.GetFields(BindingFlags.Static | BindingFlags.Public);
        foreach (FieldInfo member in members.OrderBy(it => it.MetadataToken))
        {
            object value = member.GetRawConstantValue()!;
            long bits = value is ulong large ? unchecked((long)large) : Convert.ToInt64(value, null);
            definition.Members.Add(new EnumMember(Kinds.NameOf(member), bits));
            AddRenames(definition, member);
        }
    }

    private static void AddFields(TypeDefinition definition, Type type, List<Type> used)
    {
        foreach (FieldInfo field in Layout.FieldsOf(type))
        {
            definition.Fields.Add(new FieldDefinition(Kinds.NameOf(field), KindOf(field, used))
            {
                DefaultJson = field.GetCustomAttribute<DefaultJsonAttribute>()?.Json,
                IsTransient = field.IsDefined(typeof(TransientAttribute)),
            });
            AddRenames(definition, field);
        }
        Layout layout = Layout.Of(type);
        (definition.Size, definition.Align) = (layout.Size, layout.Align);
        for (int index = 0; index < layout.Fields.Count; index++)
            (_, definition.Fields[index].Offset, definition.Fields[index].Size) = layout.Fields[index];
        if (type.GetConstructor(Type.EmptyTypes) is { } constructor)
        {
            definition.Defaults = new byte[layout.Size];
            Layout.Write(constructor.Invoke(null), definition.Defaults, 0);
        }
    }

    private static string KindOf(FieldInfo field, List<Type> used)
    {
        try
        {
            return field.GetCustomAttribute<KindAttribute>()?.Kind ?? Kinds.Of(field.FieldType, used);
        }
        catch (ArgumentException refusal)
        {
            throw new ArgumentException($"{field.DeclaringType!.Name}.{Kinds.NameOf(field)}: {refusal.Message}");
        }
    }

    /// <summary>Oldest first; an undated one is the latest.</summary>
    private static FormerNameAttribute[] FormerNames(MemberInfo member)
    {
        FormerNameAttribute[] names = [.. member.GetCustomAttributes<FormerNameAttribute>()];
        if (names.Count(former => former.Version == 0) > 1)
            throw new ArgumentException($"{Kinds.NameOf(member)} has several former names; give each its Version.");
        return [.. names.OrderBy(former => former.Version == 0 ? int.MaxValue : former.Version)];
    }

    private static void AddRenames(TypeDefinition definition, FieldInfo field)
    {
        FormerNameAttribute[] names = FormerNames(field);
        for (int index = 0; index < names.Length; index++)
        {
            string next = index + 1 < names.Length ? names[index + 1].Name : Kinds.NameOf(field);
            definition.Renames.Add(new Rename(names[index].Name, next, names[index].Version));
        }
    }
}
