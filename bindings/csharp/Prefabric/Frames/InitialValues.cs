using System.Runtime.InteropServices;

namespace Prefabric;

/// <summary>
/// Copies of the first values for the roots that a spawn makes. Keep one and set it again: it allocates only to grow.
/// Threads that spawn with different values need one each.
/// </summary>
public sealed unsafe class InitialValues
{
    // A null count means one value for all the instances.
    private record struct Entry(DataId Id, int Offset, int Room, int? Count);

    private readonly List<Entry> entries = [];
    // One block, so that a call pins it once: the values, then the C structs that point at them.
    private byte[] block = [];
    private int used;

    /// <summary>Gives every instance this value, in place of what the ID had.</summary>
    public InitialValues Set<T>(DataId<T> id, T value) where T : unmanaged => Put(id, &value, sizeof(T), null);

    /// <summary>
    /// As <see cref="Set"/>, with a value for each instance: the array, or its first <paramref name="count"/>.
    /// </summary>
    public InitialValues SetEach<T>(DataId<T> id, T[] values, int? count = null) where T : unmanaged
    {
        int length = Required(values).Length, taken = count ?? length;
        if (taken < 0 || taken > length)
            throw new ArgumentOutOfRangeException(nameof(count), taken, "It is negative, or more than an array holds.");
        fixed (T* start = values) return Put(id, start, checked(taken * sizeof(T)), taken);
    }

    /// <summary>Forgets the values, and keeps their room.</summary>
    public InitialValues Clear()
    {
        lock (entries)
        {
            entries.Clear();
            used = 0;
        }
        return this;
    }

    private InitialValues Put(DataId id, void* values, int size, int? count)
    {
        ulong bits = Required(id).Bits;
        lock (entries)
        {
            int index = 0;
            while (index < entries.Count && entries[index].Id.Bits != bits) index++;
            bool isNew = index == entries.Count;
            Entry entry = isNew ? default : entries[index];
            if (isNew || entry.Room < size) entry = Reserve(Math.Max(size, checked(2 * entry.Room)));
            fixed (byte* start = block) Buffer.MemoryCopy(values, start + entry.Offset, entry.Room, size);
            entry = entry with { Id = id, Count = count };
            if (isNew) entries.Add(entry);
            else entries[index] = entry;
        }
        return this;
    }

    private Entry Reserve(int size)
    {
        int room = checked(size + 7) & ~7, needed = checked(used + room + (entries.Count + 1) * sizeof(pf_initial));
        if (needed > block.Length) Array.Resize(ref block, Math.Max(needed, 2 * block.Length));
        used += room;
        return new Entry { Offset = used - room, Room = room };
    }

    /// <summary>The values as C wants them, locked and pinned for the length of one call.</summary>
    internal ref struct Loan
    {
        private readonly InitialValues? owner;
        private GCHandle pin;

        public Loan(InitialValues? values, TypeRegistry types, int instances)
        {
            if (values == null) return;
            Monitor.Enter(values.entries);
            owner = values;
            try
            {
                pin = GCHandle.Alloc(values.block, GCHandleType.Pinned);
                var start = (byte*)pin.AddrOfPinnedObject();
                Items = (pf_initial*)(start + values.used);
                foreach (var (id, offset, _, count) in values.entries)
                {
                    if (count < instances)
                        throw new ArgumentException($"{id} has {count} values, for {instances} instances.");
                    Items[Count++] = new pf_initial
                    {
                        struct_size = (uint)sizeof(pf_initial), data = id.In(types), values = start + offset,
                        size = id.Size, stride = count == null ? 0 : id.Size,
                    };
                }
            }
            catch
            {
                Dispose();
                throw;
            }
        }

        public pf_initial* Items { get; }

        public nuint Count { get; }

        public void Dispose()
        {
            if (pin.IsAllocated) pin.Free();
            if (owner != null) Monitor.Exit(owner.entries);
        }
    }
}
