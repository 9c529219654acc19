namespace Prefabric;

/// <summary>Reads one struct of a view, where it lies.</summary>
public delegate void ItemReader<T>(in T item, int index);

/// <summary>Changes one struct of a view, where it lies.</summary>
public delegate void ItemUpdater<T>(ref T item, int index);

#if NET
/// <summary>
/// Reads structs that lie side by side, of which the first has index <paramref name="first"/> in the view.
/// </summary>
public delegate void RunReader<T>(ReadOnlySpan<T> run, int first);

/// <summary>
/// Changes structs that lie side by side, of which the first has index <paramref name="first"/> in the view.
/// </summary>
public delegate void RunUpdater<T>(Span<T> run, int first);
#endif

/// <summary>
/// The live structs of every component of one type, in no particular order. They are lent only to callbacks, so no
/// reference outlives the view. Writes are runtime writes: they record nothing, and keep no <see cref="Value"/> alive.
/// </summary>
public sealed unsafe class View<T> : IDisposable where T : unmanaged
{
    private readonly pf_view raw;
    private readonly pf_run[] runs;
    private readonly bool isWritable;

    internal View(pf_view view, bool isWritable)
    {
        (raw, this.isWritable) = (view, isWritable);
        runs = ReadList<pf_run>((items, capacity, count) => pf_view_runs(view, items, capacity, count));
        foreach (pf_run run in runs) Count = checked(Count + Length(run.count));
    }

    /// <summary>The number of structs.</summary>
    public int Count { get; }

    /// <summary>Fills what fits with the object that each struct belongs to. Returns the full number.</summary>
    public int ReadObjects(Handle[] into)
    {
        fixed (Handle* start = Required(into)) Check(pf_view_objects(raw, (ulong*)start, (nuint)into.Length, null));
        return Count;
    }

    /// <summary>Fills what fits with the component that each struct is. Returns the full number.</summary>
    public int ReadComponents(Handle[] into)
    {
        fixed (Handle* start = Required(into)) Check(pf_view_components(raw, (ulong*)start, (nuint)into.Length, null));
        return Count;
    }

    /// <summary>Copies every struct to the start of an array.</summary>
    public void CopyTo(T[] items) => Copy(items, isInward: false);

    /// <summary>Overwrites every struct from the start of an array.</summary>
    public void CopyFrom(T[] items) => Copy(items, isInward: true);

    /// <summary>Shows each struct to a callback.</summary>
    public void Read(ItemReader<T> read)
    {
        using var lease = Hold(willWrite: false);
        int index = 0;
        foreach (pf_run run in runs)
            for (nuint row = 0; row < run.count; row++) read(in ((T*)run.data)[row], index++);
    }

    /// <summary>Lets a callback change each struct.</summary>
    public void Update(ItemUpdater<T> update)
    {
        using var lease = Hold(willWrite: true);
        int index = 0;
        foreach (pf_run run in runs)
            for (nuint row = 0; row < run.count; row++) update(ref ((T*)run.data)[row], index++);
    }

#if NET
    /// <summary>Shows each run of structs to a callback.</summary>
    public void ReadRuns(RunReader<T> read)
    {
        using var lease = Hold(willWrite: false);
        int first = 0;
        foreach (pf_run run in runs)
        {
            read(new ReadOnlySpan<T>(run.data, (int)run.count), first);
            first += (int)run.count;
        }
    }

    /// <summary>Lets a callback change each run of structs.</summary>
    public void UpdateRuns(RunUpdater<T> update)
    {
        using var lease = Hold(willWrite: true);
        int first = 0;
        foreach (pf_run run in runs)
        {
            update(new Span<T>(run.data, (int)run.count), first);
            first += (int)run.count;
        }
    }
#endif

    /// <summary>Closes the view, as soon as no callback is running on it.</summary>
    public void Dispose() => raw.Dispose();

    private NativeHandle.Lease Hold(bool willWrite)
    {
        if (willWrite && !isWritable) throw new InvalidOperationException("The view was not opened as writable.");
        return raw.Hold();
    }

    private void Copy(T[] items, bool isInward)
    {
        if (Required(items).Length < Count)
            throw new ArgumentException($"The view has {Count} structs.", nameof(items));
        using var lease = Hold(willWrite: isInward);
        fixed (T* start = items)
        {
            T* next = start;
            foreach (pf_run run in runs)
            {
                long size = (long)run.count * sizeof(T);
                if (isInward) Buffer.MemoryCopy(next, run.data, size, size);
                else Buffer.MemoryCopy(run.data, next, size, size);
                next += run.count;
            }
        }
    }
}
