namespace Prefabric;

/// <summary>From 1 to 4,096 objects of an open query, with a column for each term that they have.</summary>
public readonly unsafe ref struct QueryRun
{
    private readonly Query query;
    private readonly int opening;
    private readonly pf_query_run run;

    internal QueryRun(Query query, int opening, pf_query_run run) =>
        (this.query, this.opening, this.run) = (query, opening, run);

    /// <summary>The number of objects.</summary>
    public int Count => (int)run.count;

    /// <summary>The objects.</summary>
    public ReadOnlyColumn<Handle> Objects
    {
        get
        {
            Query.RequireOpen(query, opening);
            return new(new Column<Handle>(query, opening, run.objects, Count));
        }
    }

    /// <summary>Whether its objects have an optional term. Either all do, or none.</summary>
    public bool Has(DataId id)
    {
        Query.RequireOpen(query, opening);
        ulong bits = Required(id).Bits;
        for (int index = 0; index < query.Terms.Length; index++)
            if (query.Terms[index].Id.Bits == bits) return run.columns[index].data != null;
        throw new ArgumentException($"The query has no term for {id}.", nameof(id));
    }

    /// <summary>The values of a term. It throws if these objects lack it.</summary>
    public ReadOnlyColumn<T> Read<T>(DataId<T> id) where T : unmanaged => new(Find(id, willWrite: false));

    /// <summary>As <see cref="Read"/>, for a term that <see cref="Term.Write"/> made.</summary>
    public Column<T> Write<T>(DataId<T> id) where T : unmanaged => Find(id, willWrite: true);

    private Column<T> Find<T>(DataId<T> id, bool willWrite) where T : unmanaged
    {
        Query.RequireOpen(query, opening);
        ulong bits = Required(id).Bits;
        for (int index = 0; index < query.Terms.Length; index++)
        {
            Term term = query.Terms[index];
            // Only the term's own T has been checked against the registered type.
            if (term.Id.Bits != bits || term.Id is not DataId<T> || (willWrite && !term.IsWritable)) continue;
            if (run.columns[index].data == null)
                throw new InvalidOperationException($"The objects of this run have no {id}; ask Has first.");
            return new Column<T>(query, opening, run.columns[index], Count);
        }
        throw new ArgumentException($"The query has no term that {(willWrite ? "writes" : "reads")} {id}.", nameof(id));
    }
}
