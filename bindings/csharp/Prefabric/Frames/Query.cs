namespace Prefabric;

/// <summary>
/// The objects of a collection that match some terms. Make it once, and each frame go through it with <c>foreach</c>
/// or <see cref="Open"/>. While it is open, edits of the structure or of its terms' values fail; use
/// <see cref="Commands"/> and <see cref="Collection.Write"/>.
/// </summary>
public sealed unsafe class Query : IDisposable
{
    private readonly pf_query raw;
    private readonly object gate = new();
    private NativeHandle.Lease lease;
    // Odd while it is open. Runs and columns keep the number that they were lent under, so a stale one shows.
    private volatile int opening;

    internal Query(Collection collection, Term[] terms, bool includeDisabled)
    {
        Terms = [.. Required(terms)];
        pf_term[] given = Array.ConvertAll(Terms, term => term.ToNative(collection.Types));
        uint flags = Flag(includeDisabled, PF_QUERY_DISABLED);
        fixed (pf_term* start = given)
            Check(pf_query_create(collection.Raw, start, (nuint)given.Length, flags, out raw));
        raw.JoinProjectOf(collection.Raw);
    }

    internal Term[] Terms { get; }

    /// <summary>Opens it until the result is disposed. It throws if it is open, or a term's type has changed.</summary>
    public QueryRuns Open()
    {
        lock (gate)
        {
            pf_query_run* runs;
            nuint count;
            Check(pf_query_open(raw, &runs, &count));
            // A reference into a column does not keep this object from the finalizer, so the lease holds that off.
            lease = raw.Hold();
            return new QueryRuns(this, ++opening, runs, Length(count));
        }
    }

    /// <summary>Opens it for the length of a <c>foreach</c>.</summary>
    public QueryRuns.Enumerator GetEnumerator() => new(Open(), closes: true);

    /// <summary>Closes it if it is open, and frees it. No other thread may still be working on its runs.</summary>
    public void Dispose()
    {
        lock (gate)
        {
            if ((opening & 1) != 0) Close(opening);
            raw.Dispose();
        }
    }

    internal void Close(int number)
    {
        lock (gate)
        {
            if (number != opening) return;
            opening++;
            using (lease) Check(pf_query_close(raw));
        }
    }

    // The throws are apart so that the checks are inlined.
    internal static void RequireOpen(Query? query, int number)
    {
        if (query == null || query.opening != number) ThrowClosed();
    }

    internal static void RequireIndex(int index, int count)
    {
        if ((uint)index >= (uint)count) ThrowOutOfRange(index, count);
    }

    private static void ThrowClosed() =>
        throw new ObjectDisposedException(nameof(Query), "The query that lent this has been closed.");

    private static void ThrowOutOfRange(int index, int count) =>
        throw new ArgumentOutOfRangeException(nameof(index), index, $"There are {count}.");
}
