using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Prefabric;

/// <summary>
/// Where the runtime puts the fields of a struct. Marshal.OffsetOf cannot say: it describes the marshalled copy, in
/// which a bool takes four bytes and a char one.
/// </summary>
internal sealed unsafe class Layout
{
    private static readonly Dictionary<Type, int> PrimitiveSizes = new()
    {
        [typeof(bool)] = 1, [typeof(sbyte)] = 1, [typeof(byte)] = 1,
        [typeof(short)] = 2, [typeof(ushort)] = 2, [typeof(char)] = 2,
        [typeof(int)] = 4, [typeof(uint)] = 4, [typeof(float)] = 4,
        [typeof(long)] = 8, [typeof(ulong)] = 8, [typeof(double)] = 8,
        [typeof(IntPtr)] = IntPtr.Size, [typeof(UIntPtr)] = IntPtr.Size,
    };

    // Some 32-bit platforms align a long to four bytes.
    public static readonly int LargestAlign = sizeof(KeyValuePair<byte, long>) - sizeof(long);

    // These are copied whole, so it does not matter if trimming has hidden their fields.
    private static readonly Dictionary<Type, Layout> Opaque = new()
    {
        [typeof(Vec2)] = new(8, 4), [typeof(Vec3)] = new(12, 4), [typeof(Vec4)] = new(16, 4),
        [typeof(Quat)] = new(16, 4), [typeof(Mat4)] = new(64, 4), [typeof(Uuid)] = new(16, 1),
        [typeof(Asset)] = new(32, 1), [typeof(Handle)] = new(8, LargestAlign), [typeof(Value)] = new(8, LargestAlign),
#if NET
        [typeof(System.Numerics.Vector2)] = new(8, 4), [typeof(System.Numerics.Vector3)] = new(12, 4),
        [typeof(System.Numerics.Vector4)] = new(16, 4), [typeof(System.Numerics.Quaternion)] = new(16, 4),
#endif
    };

    private static readonly ConditionalWeakTable<Type, Layout> Known = new();

    // Whether it is copied field by field.
    private bool hasParts;

    private Layout(int size, int align) => (Size, Align) = (size, align);

    public int Size { get; private set; }
    public int Align { get; private set; }
    public List<(FieldInfo Field, int Offset, int Size)> Fields { get; } = [];

    /// <summary>The element and length of a fixed buffer's or an inline array's type.</summary>
    public static (Type Element, int Length)? AsArray(Type type)
    {
        if (type.IsDefined(typeof(UnsafeValueTypeAttribute)))
        {
            // The buffer's own type has no name that could keep it from being trimmed, so this asks its holder.
            FieldInfo holder = Reflected.FieldsOf(type.DeclaringType!).First(field => field.FieldType == type);
            FixedBufferAttribute buffer = holder.GetCustomAttribute<FixedBufferAttribute>()!;
            return (buffer.ElementType, buffer.Length);
        }
#if NET
        if (type.GetCustomAttribute<InlineArrayAttribute>() is { } inline)
            return (Reflected.FieldsOf(type)[0].FieldType, inline.Length);
#endif
        return null;
    }

    public static Layout Of(Type type) => Known.GetValue(type, Measure);

    private static Layout Measure(Type type)
    {
        if (Opaque.TryGetValue(type, out Layout? opaque)) return opaque;
        if (type.IsEnum) type = Enum.GetUnderlyingType(type);
        if (type.IsPointer) type = typeof(IntPtr);
        if (PrimitiveSizes.TryGetValue(type, out int size)) return new Layout(size, Math.Min(size, LargestAlign));
        if (AsArray(type) is var (element, length))
        {
            Layout one = Of(element);
            return new Layout(one.Size * length, one.Align);
        }
        if (!type.IsValueType || type.IsAutoLayout) throw new ArgumentException($"{type} has no fixed layout.");
        return OfStruct(type);
    }

    private static Layout OfStruct(Type type)
    {
        StructLayoutAttribute asked = type.StructLayoutAttribute!;
        var layout = new Layout(0, 1) { hasParts = true };
        foreach (FieldInfo field in Reflected.FieldsOf(type))
        {
            Layout inner = Of(field.FieldType);
            int align = asked.Pack == 0 ? inner.Align : Math.Min(inner.Align, asked.Pack);
            int offset = type.IsExplicitLayout ? Reflected.ExplicitOffsetOf(field) : RoundUp(layout.Size, align);
            layout.Fields.Add((field, offset, inner.Size));
            layout.Size = Math.Max(layout.Size, offset + inner.Size);
            layout.Align = Math.Max(layout.Align, align);
        }
        layout.Size =
            asked.Size > 0 ? Math.Max(asked.Size, layout.Size) : Math.Max(1, RoundUp(layout.Size, layout.Align));
#if NET
        if (layout.Size != RuntimeHelpers.SizeOf(type.TypeHandle))
            throw new ArgumentException(
                $"{type} is not laid out as a C struct would be, or was trimmed and needs TypeDefinition.Keep.");
#endif
        return layout;
    }

    public static int RoundUp(int offset, int align) => (offset + align - 1) / align * align;

    /// <summary>Copies a boxed struct part by part, since not every runtime can pin one that holds a bool.</summary>
    public static void Write(object value, byte[] bytes, int start)
    {
        Type type = value.GetType();
        if (type.IsEnum) Write(Convert.ChangeType(value, Enum.GetUnderlyingType(type), null), bytes, start);
        else if (value is bool flag) bytes[start] = (byte)Flag(flag);
        else if (value is char unit) Write((ushort)unit, bytes, start);
        else if (Of(type) is { hasParts: true } layout)
        {
            foreach (var (field, offset, _) in layout.Fields)
                if (!field.FieldType.IsPointer) Write(field.GetValue(value)!, bytes, start + offset);
        }
        else
        {
            GCHandle pinned = GCHandle.Alloc(value, GCHandleType.Pinned);
            try { Marshal.Copy(pinned.AddrOfPinnedObject(), bytes, start, Of(type).Size); }
            finally { pinned.Free(); }
        }
    }

    /// <summary>The reverse of <see cref="Write"/>, for a type that holds no pointer.</summary>
    public static object Read(Type type, byte[] bytes, int start)
    {
        if (type.IsEnum) return Enum.ToObject(type, Read(Enum.GetUnderlyingType(type), bytes, start));
        if (type == typeof(bool)) return bytes[start] != 0;
        if (type == typeof(char)) return BitConverter.ToChar(bytes, start);
        object value = Reflected.Zeroed(type);
        Layout layout = Of(type);
        if (layout.hasParts)
        {
            foreach (var (field, offset, _) in layout.Fields)
                field.SetValue(value, Read(field.FieldType, bytes, start + offset));
            return value;
        }
        GCHandle pinned = GCHandle.Alloc(value, GCHandleType.Pinned);
        try { Marshal.Copy(bytes, start, pinned.AddrOfPinnedObject(), layout.Size); }
        finally { pinned.Free(); }
        return value;
    }
}
