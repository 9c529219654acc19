namespace Prefabric;

/// <summary>The transactions and undo steps of a cache.</summary>
public sealed unsafe class History
{
    private readonly pf_cache cache;

    internal History(pf_cache cache) => this.cache = cache;

    /// <summary>
    /// Switches undo on, keeping as many steps as fit in about this size. Zero, the default, switches it off.
    /// </summary>
    public void SetLimit(long bytes)
    {
        if (bytes < 0) throw new ArgumentOutOfRangeException(nameof(bytes), bytes, "It is negative.");
        Check(pf_history_set_limit(cache, checked((nuint)bytes)));
    }

    /// <summary>
    /// Opens a transaction, which takes in every edit from any thread. The outermost is one undo step.
    /// </summary>
    public Transaction Begin(string name) => new(cache, name);

    /// <summary>The number of steps that can be undone.</summary>
    public int UndoCount => Count(PF_HISTORY_UNDO);

    /// <summary>The number of steps that can be redone.</summary>
    public int RedoCount => Count(PF_HISTORY_REDO);

    /// <summary>The name of a step that can be undone; index zero is the next.</summary>
    public string UndoName(int index = 0) => Name(PF_HISTORY_UNDO, index);

    /// <summary>The name of a step that can be redone; index zero is the next.</summary>
    public string RedoName(int index = 0) => Name(PF_HISTORY_REDO, index);

    /// <summary>Undoes one step. Things come back with their UUIDs and handles.</summary>
    public void Undo() => Check(pf_history_step(cache, PF_HISTORY_UNDO));

    /// <summary>Redoes one step.</summary>
    public void Redo() => Check(pf_history_step(cache, PF_HISTORY_REDO));

    private int Count(uint direction)
    {
        nuint count;
        Check(pf_history_count(cache, direction, &count));
        return Length(count);
    }

    private string Name(uint direction, int index) =>
        ReadText((text, capacity, length) => pf_history_name(cache, direction, Index(index), text, capacity, length));
}

/// <summary>
/// Edits that take effect together. Disposing it before the commit takes them back. Close the innermost first.
/// </summary>
public sealed class Transaction : IDisposable
{
    private readonly object gate = new();
    // Borrowed, so that the transaction can be closed after its cache is disposed; null once it is closed.
    private pf_cache? cache = new();

    internal Transaction(pf_cache owner, string name)
    {
        using var lease = owner.Hold();
        Check(pf_transaction_begin(owner, Utf8(name)));
        cache.Borrow(owner, owner.DangerousGetHandle());
    }

    /// <summary>Shows the edits of prefabs in their instances now, as on each frame of a drag.</summary>
    public void Propagate()
    {
        lock (gate) Check(pf_transaction_propagate(cache ?? throw new ObjectDisposedException(nameof(Transaction))));
    }

    /// <summary>Keeps the edits. If that fails, the transaction stays open.</summary>
    public void Commit()
    {
        lock (gate) Close(pf_transaction_commit(cache ?? throw new ObjectDisposedException(nameof(Transaction))));
    }

    /// <summary>
    /// Takes the edits back, unless they were committed. It throws, and stays open, if a view is in the way.
    /// </summary>
    public void Dispose()
    {
        lock (gate)
        {
            if (cache == null) return;
            uint status = pf_transaction_roll_back(cache);
            // Part of it is in the file of a closed scene, so a commit is the only way to close it.
            if (status == PF_ERROR_REFUSED) Close(pf_transaction_commit(cache));
            Close(status);
        }
    }

    private void Close(uint status)
    {
        Check(status);
        cache?.Dispose();
        cache = null;
    }
}
