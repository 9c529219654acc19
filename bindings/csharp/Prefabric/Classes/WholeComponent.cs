namespace Prefabric;

/// <summary>Reads and writes a component through its <see cref="Shape"/>. The library finds what has changed.</summary>
internal sealed unsafe class WholeComponent : IDisposable
{
    private readonly SceneComponent component;
    private readonly Shape shape;
    private readonly Transfer transfer;

    public WholeComponent(SceneComponent component, Type type)
    {
        (this.component, shape) = (component, Shape.Of(type));
        shape.Check.Against(component.Collection.Types);
        transfer = new Transfer(component.Collection.Types, type, component);
    }

    private pf_collection Owner => component.Collection.Raw;

    private ulong Bits => component.Handle.Bits;

    public object Read() => shape.Codec.Read(transfer, Hold(), 0)!;

    public void Write(object value, bool isRuntime)
    {
        byte[] wanted = shape.Write(transfer, value), stored = Hold(), shown = Shown(stored);
        if (!isRuntime && TrySetOneElement(stored, shown, wanted)) shown = Shown(stored = Hold());
        // A reference to something absent reads as null, and must not be overwritten by that null.
        foreach (var (_, offset, codec) in shape.Indirect)
            if (AreEqual(wanted, offset, shown, offset, codec.Size))
                Array.Copy(stored, offset, wanted, offset, codec.Size);
        fixed (byte* start = wanted)
        {
            Check(isRuntime
                ? pf_component_set_runtime(Owner, Bits, shape.Name, start, (nuint)wanted.Length)
                : pf_component_set(Owner, Bits, shape.Name, start, (nuint)wanted.Length));
        }
    }

    public void Dispose() => transfer.Dispose();

    /// <summary>Copies the struct, and retains its values. Another thread may free one in between.</summary>
    private byte[] Hold()
    {
        byte[]? previous = null;
        while (true)
        {
            var bytes = new byte[shape.Codec.Size];
            fixed (byte* start = bytes) Check(pf_component_get(Owner, Bits, shape.Name, start, (nuint)bytes.Length));
            uint status = Retain(bytes);
            if (status == PF_OK) return bytes;
            // Handles are never used again, so the same bytes twice are no race.
            if (previous?.SequenceEqual(bytes) == true) transfer.Check(status);
            previous = bytes;
        }
    }

    private uint Retain(byte[] bytes)
    {
        foreach (var (_, offset, codec) in shape.Indirect)
        {
            if (codec is PrefabCodec) continue;
            ulong value = BitConverter.ToUInt64(bytes, offset);
            uint status = pf_value_retain(value);
            if (status != PF_OK) return status;
            transfer.Own(value);
        }
        return PF_OK;
    }

    /// <summary>The bytes that an unchanged result of <see cref="Read"/> would be written as.</summary>
    private byte[] Shown(byte[] stored)
    {
        if (!shape.HoldsReferences) return stored;
        try { return shape.Write(transfer, shape.Codec.Read(transfer, stored, 0)); }
        // What cannot be read can still be replaced.
        catch (PrefabricException) { return stored; }
        finally { transfer.Prefabs.ForEach(prefab => prefab.Dispose()); }
    }

    /// <summary>
    /// Edits by path if one element of a list is all that differs, and a whole write would disturb the others: it
    /// matches elements by value, which mixes up equal ones, and it cannot pass an absent reference on.
    /// </summary>
    private bool TrySetOneElement(byte[] stored, byte[] shown, byte[] wanted)
    {
        foreach (var (path, offset, codec) in shape.Indirect)
        {
            if (codec is not SequenceCodec { IsList: true } list) continue;
            int end = offset + list.Size, size = list.Element.Size;
            if (AreEqual(wanted, offset, shown, offset, list.Size)) continue;
            if (!AreEqual(wanted, 0, shown, 0, offset) || !AreEqual(wanted, end, shown, end, wanted.Length - end))
                return false;

            byte[] before = list.Unpack(transfer, shown, offset), after = list.Unpack(transfer, wanted, offset);
            if (before.Length != after.Length) return false;
            int[] starts = [.. Enumerable.Range(0, before.Length / size).Select(index => index * size)];
            int[] changed = Array.FindAll(starts, start => !AreEqual(before, start, after, start, size));
            if (changed.Length != 1) return false;

            int at = changed[0];
            bool HasTwin(byte[] items) =>
                starts.Any(start => start != at && AreEqual(before, start, items, at, size));
            if (!HasTwin(before) && !HasTwin(after) && AreEqual(stored, offset, shown, offset, list.Size)) return false;
            // If it fails, the whole write says why.
            fixed (byte* element = &after[at])
                return pf_field_set(
                    Owner, Bits, Utf8($"{path}[{at / size}]"), Utf8(list.Element.Kind), element, (nuint)size) == PF_OK;
        }
        return false;
    }

    private static bool AreEqual(byte[] left, int leftStart, byte[] right, int rightStart, int size)
    {
        for (int index = 0; index < size; index++)
            if (left[leftStart + index] != right[rightStart + index]) return false;
        return true;
    }
}
