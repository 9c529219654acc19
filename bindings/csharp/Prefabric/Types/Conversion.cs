using System.Collections.Concurrent;
using System.Runtime.InteropServices;

namespace Prefabric;

/// <summary>
/// A change to what a struct's field holds, or to where it is, which each stored value undergoes once. Put it on the
/// struct, or add it to <see cref="TypeDefinition.Conversions"/>. It can have a scale and offset, a map or a callback.
/// </summary>
/// <param name="from">A path, such as "fov", "lens.fov" or "sides[0]". For a callback, "" is the whole struct.</param>
/// <param name="to">The new path, which may be the same.</param>
[AttributeUsage(AttributeTargets.Class | AttributeTargets.Struct, AllowMultiple = true, Inherited = false)]
public sealed unsafe class ConversionAttribute(string from, string to) : Attribute
{
    /// <summary>The old path.</summary>
    public string From { get; } = from;
    /// <summary>The new path.</summary>
    public string To { get; } = to;
    /// <summary>The version that made it, from 2. Zero means this one, unless the registry knows it.</summary>
    public int Version { get; set; }
    /// <summary>The type of another component of the same object, which <see cref="To"/> is then a path in.</summary>
    public string? Component { get; set; }
    /// <summary>What each number is multiplied by.</summary>
    public double Scale { get; set; } = 1;
    /// <summary>What is then added to it.</summary>
    public double Offset { get; set; }
    /// <summary>A JSON object that gives new values for old ones.</summary>
    public string? MapJson { get; set; }
    /// <summary>The name of a converter, which <see cref="TypeRegistry.SetConverter"/> supplies.</summary>
    public string? Callback { get; set; }

    internal pf_conversion_def ToNative(Arena arena) => new()
    {
        struct_size = (uint)sizeof(pf_conversion_def),
        version = Index(Version),
        from = arena.Text(From),
        to = arena.Text(To),
        component = arena.Text(Component),
        scale = Scale,
        offset = Offset,
        map_json = arena.Text(MapJson),
        callback = arena.Text(Callback),
    };

    internal static ConversionAttribute Of(pf_conversion_def raw) => new(Text(raw.from), Text(raw.to))
    {
        Version = (int)raw.version,
        Component = OptionalText(raw.component),
        Scale = raw.scale,
        Offset = raw.offset,
        MapJson = OptionalText(raw.map_json),
        Callback = OptionalText(raw.callback),
    };
}

/// <summary>Lets the library call a converter, which it knows by a number. One stays until it is replaced.</summary>
internal static unsafe class ConverterBridge
{
    private static readonly pf_converter Callback = Convert;
    private static readonly ConcurrentDictionary<IntPtr, Func<string, string?>> Converters = new();
    private static long lastNumber;

    public static IntPtr Function => Marshal.GetFunctionPointerForDelegate(Callback);

    public static IntPtr Add(Func<string, string?> converter)
    {
        var number = new IntPtr(Interlocked.Increment(ref lastNumber));
        Converters[number] = converter;
        return number;
    }

    public static void Remove(IntPtr number) => Converters.TryRemove(number, out _);

    [MonoPInvokeCallback(typeof(pf_converter))]
    private static uint Convert(void* user, byte* json, IntPtr sink)
    {
        try
        {
            string? converted = Converters[(IntPtr)user](Text(json));
            if (converted == null) return PF_ERROR_NOT_FOUND;
            byte[] bytes = System.Text.Encoding.UTF8.GetBytes(converted);
            fixed (byte* start = bytes) return pf_sink_write(sink, start, (nuint)bytes.Length);
        }
        catch (Exception)
        {
            // Nothing may unwind into the library, which keeps the old value and reports it.
            return PF_ERROR_IO;
        }
    }
}
