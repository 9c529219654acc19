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
    private static readonly int LargestAlign = sizeof(KeyValuePair<byte, long>) - sizeof(long);

    private Layout(int size, int align) => (Size, Align) = (size, align);

    public int Size { get; private set; }
    public int Align { get; private set; }
    public List<(FieldInfo Field, int Offset, int Size)> Fields { get; } = [];

    public static FieldInfo[] FieldsOf(Type type) =>
        type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic)
            .OrderBy(field => field.MetadataToken).ToArray();

    /// <summary>The element and length of a fixed buffer's or an inline array's type.</summary>
    public static (Type Element, int Length)? AsArray(Type type)
    {
        if (type.IsDefined(typeof(UnsafeValueTypeAttribute)))
        {
            Type element = FieldsOf(type)[0].FieldType;
            return (element, Math.Max(1, type.StructLayoutAttribute!.Size / PrimitiveSizes[element]));
        }
#if NET
        if (type.GetCustomAttribute<InlineArrayAttribute>() is { } inline)
            return (FieldsOf(type)[0].FieldType, inline.Length);
#endif
        return null;
    }

    public static Layout Of(Type type)
    {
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
        var layout = new Layout(0, 1);
        foreach (FieldInfo field in FieldsOf(type))
        {
            Layout inner = Of(field.FieldType);
            int align = asked.Pack == 0 ? inner.Align : Math.Min(inner.Align, asked.Pack);
            int offset = type.IsExplicitLayout ? (int)Marshal.OffsetOf(type, field.Name) : RoundUp(layout.Size, align);
            layout.Fields.Add((field, offset, inner.Size));
            layout.Size = Math.Max(layout.Size, offset + inner.Size);
            layout.Align = Math.Max(layout.Align, align);
        }
        layout.Size =
            asked.Size > 0 ? Math.Max(asked.Size, layout.Size) : Math.Max(1, RoundUp(layout.Size, layout.Align));
        return layout;
    }

    private static int RoundUp(int offset, int align) => (offset + align - 1) / align * align;

    /// <summary>Copies a boxed struct part by part, since not every runtime can pin one that holds a bool.</summary>
    public static void Write(object value, byte[] bytes, int start)
    {
        Type type = value.GetType();
        if (type.IsEnum) Write(Convert.ChangeType(value, Enum.GetUnderlyingType(type), null), bytes, start);
        else if (value is bool flag) bytes[start] = (byte)Flag(flag);
        else if (value is char unit) Write((ushort)unit, bytes, start);
        else if (type.IsPrimitive || AsArray(type) != null)
        {
            GCHandle pinned = GCHandle.Alloc(value, GCHandleType.Pinned);
            try { Marshal.Copy(pinned.AddrOfPinnedObject(), bytes, start, Of(type).Size); }
            finally { pinned.Free(); }
        }
        else
        {
            foreach (var (field, offset, _) in Of(type).Fields)
                if (!field.FieldType.IsPointer) Write(field.GetValue(value)!, bytes, start + offset);
        }
    }
}
