using System.Collections.Concurrent;
using System.Runtime.InteropServices;

namespace Prefabric.Interop;

/// <summary>IL2CPP knows this attribute by its name, and compiles a native entry point for the method.</summary>
[AttributeUsage(AttributeTargets.Method)]
internal sealed class MonoPInvokeCallbackAttribute(Type callback) : Attribute
{
    public Type Callback { get; } = callback;
}

/// <summary>
/// Lets the library call a <see cref="PrefabReader"/>. The library holds only a number, which cannot dangle. Every
/// handle that came from the cache holds the bridge, and the table does so weakly, so a reader that captures its own
/// cache is still collected.
/// </summary>
internal sealed unsafe class ReaderBridge
{
    // A reader that asks for the prefab that it is reading would otherwise overflow the stack.
    private const int DeepestNesting = 8;

    private static readonly pf_reader Callback = Read;
    private static readonly ConcurrentDictionary<IntPtr, WeakReference<ReaderBridge>> Bridges = new();
    private static long lastNumber;

    [ThreadStatic] private static Exception? failure;
    [ThreadStatic] private static int nesting;

    private readonly PrefabReader reader;

    public ReaderBridge(PrefabReader reader)
    {
        this.reader = reader;
        Number = new IntPtr(Interlocked.Increment(ref lastNumber));
        Bridges[Number] = new WeakReference<ReaderBridge>(this);
    }

    ~ReaderBridge() => Bridges.TryRemove(Number, out _);

    public static IntPtr Function => Marshal.GetFunctionPointerForDelegate(Callback);

    public IntPtr Number { get; }

    /// <summary>Keeps what a callback threw, and gives the status for it to return.</summary>
    public static uint Fail(Exception thrown)
    {
        failure = thrown;
        return PF_ERROR_IO;
    }

    /// <summary>What a callback threw during the call that has just returned on this thread.</summary>
    public static Exception? TakeFailure()
    {
        Exception? taken = failure;
        failure = null;
        return taken;
    }

    [MonoPInvokeCallback(typeof(pf_reader))]
    private static uint Read(void* user, pf_uuid* id, byte* key, IntPtr sink)
    {
        nesting++;
        try
        {
            if (nesting > DeepestNesting) throw new InvalidOperationException("The reader keeps calling itself.");
            if (!Bridges.TryGetValue((IntPtr)user, out var weak) || !weak.TryGetTarget(out ReaderBridge? bridge))
                throw new ObjectDisposedException(nameof(PrefabReader));
            PrefabKey? wanted = key == null ? default(PrefabKey?) : PrefabKey.Parse(Text(key));
            byte[]? bytes = bridge.reader(id->ToGuid(), wanted);
            if (bytes == null) return PF_ERROR_NOT_FOUND;
            fixed (byte* start = bytes) Check(pf_sink_write(sink, start, (nuint)bytes.Length));
            return PF_OK;
        }
        catch (Exception thrown)
        {
            return Fail(thrown);
        }
        finally
        {
            nesting--;
        }
    }
}
