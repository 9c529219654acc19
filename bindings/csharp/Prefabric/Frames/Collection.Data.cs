namespace Prefabric;

// These allocate nothing. A call on many objects takes the first `count` of an array, so that one can be reused.
public sealed unsafe partial class Collection
{
    /// <summary>
    /// Copies out a struct or a field: of an object's first component of the type, or of the component that
    /// <paramref name="thing"/> is. It throws if there is none.
    /// </summary>
    public T Read<T>(Handle thing, DataId<T> id) where T : unmanaged
    {
        T value;
        Check(pf_object_read(Raw, thing.Bits, BitsOf(id), &value, Kind<T>.Size));
        return value;
    }

    /// <summary>As <see cref="Read"/>, but gives false and zeros if the object is gone or lacks the type.</summary>
    public bool TryRead<T>(Handle thing, DataId<T> id, out T value) where T : unmanaged
    {
        T read;
        byte found;
        Check(pf_objects_read(Raw, (ulong*)&thing, 1, BitsOf(id), &read, Kind<T>.Size, &found));
        value = read;
        return found != 0;
    }

    /// <summary>As <see cref="Read"/>, for many objects.</summary>
    /// <param name="things">Objects or components.</param>
    /// <param name="id">What to read.</param>
    /// <param name="into">Room for the value of each.</param>
    /// <param name="count">How many, or null for all of <paramref name="things"/>.</param>
    /// <param name="found">With room for each, one that is gone or lacks the type gets false and zeros.</param>
    public void ReadMany<T>(Handle[] things, DataId<T> id, T[] into, int? count = null, bool[]? found = null)
        where T : unmanaged
    {
        nuint taken = CountOf(things, count, Required(into), found);
        fixed (Handle* handles = things)
        fixed (T* values = into)
        fixed (bool* flags = found)
            Check(pf_objects_read(Raw, (ulong*)handles, taken, BitsOf(id), values, Kind<T>.Size, (byte*)flags));
    }

    /// <summary>Makes a runtime write to what <see cref="Read"/> reads, also while a query or a view is open.</summary>
    public void Write<T>(Handle thing, DataId<T> id, T value) where T : unmanaged =>
        Check(pf_object_write(Raw, thing.Bits, BitsOf(id), &value, Kind<T>.Size));

    /// <summary>As <see cref="Write"/>, for many objects: all or none.</summary>
    /// <param name="things">Objects or components.</param>
    /// <param name="id">What to write.</param>
    /// <param name="values">At least one for each.</param>
    /// <param name="count">How many, or null for all of <paramref name="things"/>.</param>
    /// <param name="skipMissing">Passes over those that are gone or lack the type.</param>
    /// <param name="asPose">The values are a pose, which a save game can leave out.</param>
    public void WriteMany<T>(
        Handle[] things, DataId<T> id, T[] values, int? count = null, bool skipMissing = false, bool asPose = false)
        where T : unmanaged
    {
        nuint taken = CountOf(things, count, Required(values));
        uint flags = Flag(skipMissing, PF_WRITE_SKIP_MISSING) | Flag(asPose, PF_WRITE_POSE);
        fixed (Handle* handles = things)
        fixed (T* start = values)
            Check(pf_objects_write(Raw, (ulong*)handles, taken, BitsOf(id), start, Kind<T>.Size, flags));
    }

    /// <summary>An object's first component of a type, or the null handle.</summary>
    public Handle FindComponent(Handle holder, DataId type)
    {
        ulong found;
        Check(pf_object_component(Raw, holder.Bits, BitsOf(type), &found));
        return new Handle(found);
    }

    /// <summary>As <see cref="FindComponent"/>, for many objects. One that is gone gets the null handle too.</summary>
    public void FindComponents(Handle[] objects, DataId type, Handle[] into, int? count = null)
    {
        nuint taken = CountOf(objects, count, Required(into));
        // The library must not write over the handles that it is reading.
        if (objects == into) throw new ArgumentException("It is the array of objects.", nameof(into));
        fixed (Handle* handles = objects, found = into)
            Check(pf_objects_component(Raw, (ulong*)handles, taken, BitsOf(type), (ulong*)found));
    }

    private ulong BitsOf(DataId id) => Required(id).In(Types);

    private static nuint CountOf(Handle[] things, int? count, Array? values = null, Array? more = null)
    {
        int taken = count ?? Required(things).Length;
        if (taken < 0 || Required(things).Length < taken || values?.Length < taken || more?.Length < taken)
            throw new ArgumentOutOfRangeException(nameof(count), taken, "It is negative, or more than an array holds.");
        return (nuint)taken;
    }
}
