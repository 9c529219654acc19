using System.Runtime.InteropServices;

namespace Prefabric.Interop;

/// <summary>Lets the library call the process's <see cref="FileSystem"/>.</summary>
internal static unsafe class FileSystemBridge
{
    private static readonly pf_file_describe DescribeCallback = Describe;
    private static readonly pf_file_read ReadCallback = Read, ListCallback = List;
    private static readonly pf_file_write WriteCallback = Write;
    private static readonly pf_file_remove RemoveCallback = Remove;

    // The last one stays here, so that a call under way still finds it.
    private static FileSystem files = null!;

    // Unity unloads a domain, and its callbacks, while the native library stays.
    static FileSystemBridge() => AppDomain.CurrentDomain.DomainUnload += (_, _) => Set(null);

    public static void Set(FileSystem? given)
    {
        files = given ?? files;
        var hooks = new pf_file_system
        {
            struct_size = (uint)sizeof(pf_file_system),
            describe = Marshal.GetFunctionPointerForDelegate(DescribeCallback),
            read = Marshal.GetFunctionPointerForDelegate(ReadCallback),
            list = Marshal.GetFunctionPointerForDelegate(ListCallback),
            write = Marshal.GetFunctionPointerForDelegate(WriteCallback),
            remove = Marshal.GetFunctionPointerForDelegate(RemoveCallback),
        };
        Check(pf_file_system_set(given == null ? null : &hooks));
    }

    [MonoPInvokeCallback(typeof(pf_file_describe))]
    private static uint Describe(void* user, byte* path, pf_file_info* info) => Answer(() =>
    {
        if (files.Describe(Text(path)) is not { } found) return PF_ERROR_NOT_FOUND;
        info->flags = Flag(found.IsFolder, PF_FILE_FOLDER) | Flag(found.IsReadOnly, PF_FILE_READ_ONLY);
        info->size = checked((ulong)found.Size);
        info->version = unchecked((ulong)found.Version);
        return PF_OK;
    });

    [MonoPInvokeCallback(typeof(pf_file_read))]
    private static uint Read(void* user, byte* path, IntPtr sink) => Answer(() => Supply(sink, files.Read(Text(path))));

    [MonoPInvokeCallback(typeof(pf_file_read))]
    private static uint List(void* user, byte* path, IntPtr sink) =>
        Answer(() => Supply(sink, [.. files.List(Text(path)).SelectMany(name => Utf8(name)!)]));

    [MonoPInvokeCallback(typeof(pf_file_write))]
    private static uint Write(void* user, byte* path, void* bytes, nuint size) => Answer(() =>
    {
        files.Write(Text(path), ToArray((byte*)bytes, size));
        return PF_OK;
    });

    [MonoPInvokeCallback(typeof(pf_file_remove))]
    private static uint Remove(void* user, byte* path) => Answer(() =>
    {
        files.Remove(Text(path));
        return PF_OK;
    });

    private static uint Supply(IntPtr sink, byte[] bytes)
    {
        fixed (byte* start = bytes) return pf_sink_write(sink, start, (nuint)bytes.Length);
    }

    private static uint Answer(Func<uint> ask)
    {
        try { return ask(); }
        catch (Exception absent) when (absent is FileNotFoundException or DirectoryNotFoundException)
        {
            return PF_ERROR_NOT_FOUND;
        }
        catch (Exception thrown) { return ReaderBridge.Fail(thrown); }
    }
}
