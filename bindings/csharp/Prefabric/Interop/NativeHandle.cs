using System.Runtime.InteropServices;

namespace Prefabric.Interop;

internal static partial class Native
{
#if PREFABRIC_STATIC
    private const string Library = "__Internal";
#else
    private const string Library = "prefabric";
#endif
}

/// <summary>An opaque pointer. A new one is null, which stands for an argument that is left out.</summary>
internal abstract class NativeHandle() : SafeHandle(IntPtr.Zero, ownsHandle: true)
{
    private NativeHandle? lender;

    /// <summary>
    /// The reader that calls on this pointer may reach. The marshaller keeps it alive with the handle.
    /// </summary>
    public ReaderBridge? Reader { get; set; }

    /// <summary>That of the cache that it comes from.</summary>
    public ProjectState? Project { get; set; }

    public override bool IsInvalid => handle == IntPtr.Zero;

    /// <summary>
    /// Takes a pointer that <paramref name="owner"/> lends, and keeps the owner from being freed first.
    /// </summary>
    public void Borrow(NativeHandle owner, IntPtr pointer)
    {
        bool added = false;
        owner.DangerousAddRef(ref added);
        lender = owner;
        JoinProjectOf(owner);
        SetHandle(pointer);
    }

    public void JoinProjectOf(NativeHandle origin) => (Reader, Project) = (origin.Reader, origin.Project);

    /// <summary>Puts off freeing, by any thread, while memory that a call has lent is read.</summary>
    public Lease Hold()
    {
        bool added = false;
        DangerousAddRef(ref added);
        return new Lease(this);
    }

    protected abstract void Free();

    protected sealed override bool ReleaseHandle()
    {
        if (lender == null) Free();
        else lender.DangerousRelease();
        return true;
    }

    public readonly struct Lease(NativeHandle held) : IDisposable
    {
        public void Dispose() => held.DangerousRelease();
    }
}
