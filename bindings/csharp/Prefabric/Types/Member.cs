using System.Reflection;

namespace Prefabric;

/// <summary>A field or a property. An auto-property is both, and its attributes may be on either.</summary>
internal sealed class Member
{
    private readonly FieldInfo? backing;
    private readonly PropertyInfo? property;

    public Member(FieldInfo field)
    {
        backing = field;
        if (field.Name[0] != '<') return;
        property = Array.Find(Reflected.PropertiesOf(field.DeclaringType!), it => BackingName(it) == field.Name);
    }

    private Member(PropertyInfo property) => this.property = property;

    /// <summary>The field if there is one, since a property may have no setter.</summary>
    public MemberInfo Info => (MemberInfo?)backing ?? property!;

    public Type Type => backing?.FieldType ?? property!.PropertyType;

    public string Name => Attribute<StoredNameAttribute>()?.Name ?? Kinds.NameOf(Info);

    public bool IsTransient => Attribute<TransientAttribute>() != null;

    /// <summary>Of a struct, every field. Of a class, what is public or has a stored name, its base's first.</summary>
    public static List<Member> Of(Type type)
    {
        List<Member> own = [.. Reflected.FieldsOf(type).Select(field => new Member(field))];
        if (type.IsValueType) return own;
        foreach (PropertyInfo property in Reflected.PropertiesOf(type))
        {
            bool isSettable = property.CanRead && property.CanWrite && property.GetIndexParameters().Length == 0;
            if (isSettable && !own.Exists(it => it.property?.Name == property.Name)) own.Add(new Member(property));
        }
        List<Member> members = type.BaseType == typeof(object) ? [] : Of(type.BaseType!);
        foreach (Member member in own.Where(it => it.IsExposed))
        {
            // An override takes the place of the property that it overrides.
            members.RemoveAll(member.Overrides);
            members.Add(member);
        }
        return members;
    }

    public T? Attribute<T>() where T : Attribute => Attributes<T>().FirstOrDefault();

    public IEnumerable<T> Attributes<T>() where T : Attribute =>
        (backing?.GetCustomAttributes<T>() ?? []).Concat(property?.GetCustomAttributes<T>() ?? []);

    public object? Get(object holder) => backing != null ? backing.GetValue(holder) : property!.GetValue(holder);

    public void Set(object holder, object? value)
    {
        if (backing != null) backing.SetValue(holder, value);
        else property!.SetValue(holder, value);
    }

    /// <summary>Whether its setter has made something else of a plain value that it was given.</summary>
    public bool IsAdjusted(object holder, object? value) =>
        backing == null && value is (ValueType or string) && !value.Equals(Get(holder));

    public ArgumentException Refusal(string why) => new($"{Info.DeclaringType!.Name}.{Kinds.NameOf(Info)}: {why}");

    private bool IsExposed =>
        Attribute<NonSerializedAttribute>() == null &&
        (backing?.IsPublic == true || property?.GetMethod?.IsPublic == true ||
            Attribute<StoredNameAttribute>() != null);

    private bool Overrides(Member inherited) =>
        property?.GetMethod is { IsVirtual: true } getter && (getter.Attributes & MethodAttributes.NewSlot) == 0 &&
        inherited.property?.Name == property.Name;

    private static string BackingName(PropertyInfo property) => $"<{property.Name}>k__BackingField";
}
