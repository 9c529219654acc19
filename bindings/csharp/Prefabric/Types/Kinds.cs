using System.Reflection;

namespace Prefabric;

/// <summary>The kind that a C# type stands for.</summary>
internal static class Kinds
{
    private static readonly Dictionary<Type, string> Known = new()
    {
        [typeof(bool)] = "bool", [typeof(char)] = "u16", [typeof(float)] = "f32", [typeof(double)] = "f64",
        [typeof(sbyte)] = "i8", [typeof(short)] = "i16", [typeof(int)] = "i32", [typeof(long)] = "i64",
        [typeof(byte)] = "u8", [typeof(ushort)] = "u16", [typeof(uint)] = "u32", [typeof(ulong)] = "u64",
        [typeof(IntPtr)] = $"i{8 * IntPtr.Size}", [typeof(UIntPtr)] = $"u{8 * IntPtr.Size}",
        [typeof(Vec2)] = "vec2", [typeof(Vec3)] = "vec3", [typeof(Vec4)] = "vec4", [typeof(Quat)] = "quat",
        [typeof(Mat4)] = "f32[16]", [typeof(Handle)] = "ref", [typeof(Uuid)] = "uuid", [typeof(Asset)] = "asset",
        [typeof(ProjectionKind)] = "pf.Projection", [typeof(LightKind)] = "pf.LightKind",
#if NET
        [typeof(System.Numerics.Vector2)] = "vec2", [typeof(System.Numerics.Vector3)] = "vec3",
        [typeof(System.Numerics.Vector4)] = "vec4", [typeof(System.Numerics.Quaternion)] = "quat",
#endif
    };

    // System.Numerics, Unity, MonoGame and Godot all use these names.
    private static readonly Dictionary<(string Name, int Floats), string> EngineVectors = new()
    {
        [("Vector2", 2)] = "vec2", [("Vector3", 3)] = "vec3", [("Vector4", 4)] = "vec4", [("Quaternion", 4)] = "quat",
    };

    public static string NameOf(MemberInfo member)
    {
        if (member.GetCustomAttribute<StoredNameAttribute>() is { } stored) return stored.Name;
        // An auto-property's field is called <Name>k__BackingField.
        return member.Name[0] == '<' ? member.Name.Substring(1, member.Name.IndexOf('>') - 1) : member.Name;
    }

    /// <summary>What tells a type from its namesakes. Null if its name was chosen, and so may be shared.</summary>
    public static string? SourceOf(Type type) => type.IsDefined(typeof(StoredNameAttribute)) ? null : type.FullName;

    /// <summary>
    /// Adds to <paramref name="used"/> the struct or enum that must be registered for the kind to exist.
    /// </summary>
    public static string Of(Type type, ICollection<Type>? used = null)
    {
        if (Known.TryGetValue(type.IsPointer ? typeof(UIntPtr) : type, out string? known)) return known;
        if (type == typeof(Value)) throw new ArgumentException("A Value needs its kind, such as [Kind(\"string\")].");
        if (type == typeof(Guid)) throw new ArgumentException("A Guid keeps its bytes in another order; use Uuid.");
        if (Nullable.GetUnderlyingType(type) != null)
            throw new ArgumentException("An unmanaged struct cannot store a nullable value; make its holder a class.");
        if (!type.IsValueType || type.IsGenericType)
            throw new ArgumentException($"{type} is not a plain struct or enum.");
        // A combination of flags is no member, and the library would refuse it.
        if (type.IsEnum && type.IsDefined(typeof(FlagsAttribute))) return Of(Enum.GetUnderlyingType(type));
        if (Layout.AsArray(type) is var (element, length)) return $"{Of(element, used)}[{length}]";

        FieldInfo[] fields = Reflected.FieldsOf(type);
        bool isFloats = fields.All(field => field.FieldType == typeof(float));
        if (isFloats && EngineVectors.TryGetValue((type.Name, fields.Length), out string? vector)) return vector;

        string name = NameOf(type);
        if (type.Assembly != typeof(Kinds).Assembly && used?.Contains(type) == false) used.Add(type);
        return name;
    }
}

/// <summary>The kind of <typeparamref name="T"/>, kept ready so that typed calls allocate nothing.</summary>
internal static class Kind<T> where T : unmanaged
{
    private static byte[]? name;

    public static byte[] Name => name ??= Utf8(Kinds.Of(typeof(T)))!;

    public static unsafe nuint Size => (nuint)sizeof(T);

    public static byte[]? Or(string? kind) => kind == null ? Name : Utf8(kind);
}
