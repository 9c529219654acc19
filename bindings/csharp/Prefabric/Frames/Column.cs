using System.Runtime.CompilerServices;

namespace Prefabric;

/// <summary>
/// One term's live values in a run. Writes are runtime writes: they record nothing, and keep no <see cref="Value"/>
/// alive.
/// </summary>
public readonly unsafe ref struct Column<T> where T : unmanaged
{
    private readonly Query query;
    private readonly int opening;
    private readonly byte* data;
    private readonly nuint stride;

    internal Column(Query query, int opening, pf_column column, int count)
    {
        (this.query, this.opening, stride, Count) = (query, opening, column.stride, count);
        data = (byte*)column.data;
    }

    /// <summary>The number of values.</summary>
    public int Count { get; }

    /// <summary>A value, where it lies. Do not keep the reference after the query is closed.</summary>
    public ref T this[int index]
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get
        {
            Query.RequireOpen(query, opening);
            Query.RequireIndex(index, Count);
            return ref *(T*)(data + (uint)index * stride);
        }
    }
}

/// <summary>As <see cref="Column{T}"/>, for reading.</summary>
public readonly ref struct ReadOnlyColumn<T> where T : unmanaged
{
    private readonly Column<T> column;

    internal ReadOnlyColumn(Column<T> column) => this.column = column;

    /// <summary>The number of values.</summary>
    public int Count => column.Count;

    /// <summary>A value, where it lies. Do not keep the reference after the query is closed.</summary>
    public ref readonly T this[int index]
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => ref column[index];
    }
}
