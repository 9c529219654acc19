namespace Prefabric;

/// <summary>Chooses the codec of a type, and of every type that it reaches.</summary>
internal sealed class CodecBuilder
{
    private readonly Dictionary<Type, RecordCodec> records = [];

    public List<RecordCodec> Records { get; } = [];

    /// <summary>The unmanaged structs and enums that were reached.</summary>
    public List<Type> Plain { get; } = [];

    public bool HasReferences { get; private set; }

    public Codec Build(Type type)
    {
        Codec root = IsPlain(type) ? PlainOf(type, null) : RecordOf(type);
        foreach (RecordCodec record in Records) record.LayOut();
        return root;
    }

    /// <summary>Whether it satisfies the unmanaged constraint.</summary>
    public static bool IsUnmanaged(Type type) => IsMadeOf(type, _ => true);

    private static bool IsPlain(Type type) =>
        IsMadeOf(type, part => part != typeof(Guid) && Nullable.GetUnderlyingType(part) == null);

    private static bool IsMadeOf(Type type, Func<Type, bool> isAllowed)
    {
        if (type.IsPrimitive || type.IsPointer || type.IsEnum) return isAllowed(type);
        return type.IsValueType && isAllowed(type) &&
            Reflected.FieldsOf(type).All(field => IsMadeOf(field.FieldType, isAllowed));
    }

    private Codec Of(Type type, Nullability marks, string? kind)
    {
        Type? underlying = Nullable.GetUnderlyingType(type);
        bool isOptional = underlying != null || (!type.IsValueType && !type.IsPointer && marks.Next());
        type = underlying ?? type;
        // References have a null of their own.
        if (ReferenceOf(type) is { } reference)
        {
            HasReferences = true;
            return reference;
        }
        return isOptional ? new OptionalCodec(ValueOf(type, marks, ElementOf(kind))) : ValueOf(type, marks, kind);
    }

    private static Codec? ReferenceOf(Type type)
    {
        if (type == typeof(SceneObject)) return new ThingCodec(HandleKind.Object);
        if (type == typeof(SceneComponent)) return new ThingCodec(HandleKind.Component);
        return type == typeof(Prefab) ? new PrefabCodec() : null;
    }

    private Codec ValueOf(Type type, Nullability marks, string? kind)
    {
        if (type == typeof(string)) return new TextCodec();
        if (type == typeof(Guid)) return new GuidCodec(kind == "prefab" ? kind : "uuid");
        bool isList = type.IsGenericType && type.GetGenericTypeDefinition() == typeof(List<>);
        if (isList || (type.IsArray && type.GetArrayRank() == 1))
        {
            Type element = isList ? type.GetGenericArguments()[0] : type.GetElementType()!;
            bool hasIdentity = kind?.StartsWith("list<", StringComparison.Ordinal) ?? isList;
            return new ListCodec(type, hasIdentity ? "list" : "array", Of(element, marks, ElementOf(kind)));
        }
        // Their private fields differ from one runtime to the next.
        if (type is { Namespace: "System", IsValueType: true, IsPrimitive: false, IsEnum: false })
            throw new ArgumentException($"{type} cannot be stored. Keep it as a number or a string.");
        return IsPlain(type) ? PlainOf(type, kind) : RecordOf(type);
    }

    private PlainCodec PlainOf(Type type, string? kind)
    {
        // Mono crashes when reflection reads a pointer field.
        if (!IsMadeOf(type, part => !part.IsPointer))
            throw new ArgumentException($"{type} is or holds a pointer, which only unmanaged calls copy; use nint.");
        if (kind != null) return new PlainCodec(type, kind, []);
        if (!Plain.Contains(type)) Plain.Add(type);
        return new PlainCodec(type, Kinds.Of(type), Reflector.DescribeUsed(type));
    }

    private RecordCodec RecordOf(Type type)
    {
        if (records.TryGetValue(type, out RecordCodec? known)) return known;
        RequireRecord(type);
        var record = new RecordCodec(type);
        records[type] = record;
        Records.Add(record);
        foreach (Member member in Member.Of(type))
        {
            if (CodecOf(member) is not { } codec) continue;
            var field = new RecordField(member, codec);
            if (record.Fields.Exists(other => other.Name == field.Name))
                throw member.Refusal($"Another member is stored as {field.Name}.");
            record.Fields.Add(field);
        }
        return record;
    }

    /// <summary>Null for a transient member that is more than bytes: nothing would keep what it refers to.</summary>
    private Codec? CodecOf(Member member)
    {
        if (member.IsTransient && !IsPlain(member.Type)) return null;
        string? kind = member.Attribute<KindAttribute>()?.Kind;
        try
        {
            Codec codec = Of(member.Type, new Nullability(member.Info), kind);
            return kind == null || kind == codec.Kind
                ? codec
                : throw new ArgumentException($"Its type is stored as {codec.Kind}, not as {kind}.");
        }
        catch (ArgumentException refusal)
        {
            return member.IsTransient ? null : throw member.Refusal(refusal.Message);
        }
    }

    private static void RequireRecord(Type type)
    {
        if (type.IsAbstract)
            throw new ArgumentException($"{type} is abstract or an interface, so no value of it can be made.");
        for (Type? part = type; part != null && part != typeof(ValueType); part = part.BaseType)
        {
            if (part == typeof(object) && part != type) break;
            // These keep their state in private fields, which would be lost.
            bool isForeign = part.Namespace?.Split('.')[0] == "System" || part.Assembly == typeof(Codec).Assembly;
            if (isForeign || type.IsArray || type.IsGenericType)
                throw new ArgumentException(
                    $"{type} cannot be stored. Use a string, a List<T>, an array, or a class or struct of your own " +
                    "that is not generic.");
        }
        Reflected.RequireKept(type);
    }

    private static string? ElementOf(string? kind) =>
        kind?.IndexOf('<') is > 0 and int open && kind[kind.Length - 1] == '>'
            ? kind.Substring(open + 1, kind.Length - open - 2)
            : null;
}
