namespace Prefabric;

/// <summary>
/// The runs of an open query, in no particular order. No two share a value, so a lambda may capture this and let each
/// thread take its own by index. Disposing it closes the query.
/// </summary>
public readonly unsafe struct QueryRuns : IDisposable
{
    private readonly Query? query;
    private readonly int opening;
    private readonly pf_query_run* runs;

    internal QueryRuns(Query query, int opening, pf_query_run* runs, int count)
    {
        (this.query, this.opening, Count) = (query, opening, count);
        this.runs = runs;
    }

    /// <summary>The number of runs.</summary>
    public int Count { get; }

    /// <summary>One run.</summary>
    public QueryRun this[int index]
    {
        get
        {
            Query.RequireOpen(query, opening);
            Query.RequireIndex(index, Count);
            return new QueryRun(query!, opening, runs[index]);
        }
    }

    /// <summary>Goes through the runs, and leaves the query open.</summary>
    public Enumerator GetEnumerator() => new(this, closes: false);

    /// <summary>Closes the query, unless this opening is over. No other thread may still be working on a run.</summary>
    public void Dispose() => query?.Close(opening);

    /// <summary>What <c>foreach</c> uses.</summary>
    public struct Enumerator : IDisposable
    {
        private readonly QueryRuns runs;
        private readonly bool closes;
        private int index;

        internal Enumerator(QueryRuns runs, bool closes) => (this.runs, this.closes, index) = (runs, closes, -1);

        /// <summary>The run that it is at.</summary>
        public readonly QueryRun Current => runs[index];

        /// <summary>Steps to the next run, if there is one.</summary>
        public bool MoveNext()
        {
            Query.RequireOpen(runs.query, runs.opening);
            return ++index < runs.Count;
        }

        /// <summary>Closes the query, if the loop opened it.</summary>
        public readonly void Dispose()
        {
            if (closes) runs.Dispose();
        }
    }
}
