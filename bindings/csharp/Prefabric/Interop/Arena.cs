using System.Runtime.InteropServices;

namespace Prefabric.Interop;

/// <summary>Native copies of the text and arrays that a C struct points at, for the length of one call.</summary>
internal sealed unsafe class Arena : IDisposable
{
    private readonly List<IntPtr> blocks = [];

    public T* Copy<T>(T[]? items) where T : unmanaged
    {
        if (items == null || items.Length == 0) return null;
        long size = (long)items.Length * sizeof(T);
        IntPtr block = Marshal.AllocHGlobal(new IntPtr(size));
        blocks.Add(block);
        fixed (T* start = items) Buffer.MemoryCopy(start, (void*)block, size, size);
        return (T*)block;
    }

    /// <summary>Gives the count too, since a property that is read twice may be two arrays.</summary>
    public T* Copy<T>(T[]? items, out nuint count) where T : unmanaged
    {
        count = (nuint)(items?.Length ?? 0);
        return Copy(items);
    }

    public uint* Indices(int[]? indices, out nuint count) =>
        Copy(Array.ConvertAll(indices ?? [], index => Index(index)), out count);

    public byte* Text(string? text) => Copy(Utf8(text));

    public void Dispose()
    {
        foreach (IntPtr block in blocks) Marshal.FreeHGlobal(block);
        blocks.Clear();
    }
}
