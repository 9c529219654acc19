namespace Prefabric;

// Objects that come and go during a game. These allocate nothing.
public sealed unsafe partial class Collection
{
    /// <summary>Places an instance, and gives its root its first values as runtime writes.</summary>
    public SceneObject Spawn(Prefab prefab, InitialValues? values = null, SceneObject? parent = null)
    {
        ulong root;
        Spawn(prefab, values, parent, 1, &root);
        return new SceneObject(this, root);
    }

    /// <summary>Places many instances in one edit, and gives their roots first values as runtime writes.</summary>
    /// <param name="prefab">What to place. Its root must have each type in <paramref name="values"/>.</param>
    /// <param name="count">How many.</param>
    /// <param name="values">Null to follow the prefab.</param>
    /// <param name="roots">Null, or room for the root of each.</param>
    /// <param name="parent">Null to make them roots.</param>
    public void SpawnMany(
        Prefab prefab, int count, InitialValues? values = null, Handle[]? roots = null, SceneObject? parent = null)
    {
        if (count < 0 || roots?.Length < count)
            throw new ArgumentOutOfRangeException(nameof(count), count, "It is negative, or more than an array holds.");
        fixed (Handle* made = roots) Spawn(prefab, values, parent, count, (ulong*)made);
    }

    /// <summary>
    /// Destroys objects, or the first <paramref name="count"/>, in one edit. One may be named twice, or lie under
    /// another. If one is gone already, it throws and destroys none.
    /// </summary>
    public void DestroyMany(Handle[] objects, int? count = null)
    {
        nuint taken = CountOf(objects, count);
        fixed (Handle* start = objects) Check(pf_objects_destroy(Raw, (ulong*)start, taken));
    }

    /// <summary>
    /// From now on, or no longer, keeps the transient fields of each component of a type that goes, by any means, for
    /// <see cref="TakeDestroyed"/>. One whose transient fields all have their defaults is not kept.
    /// </summary>
    public void TrackDestroyed(DataId type, bool tracked = true) =>
        Check(pf_collection_track_destroyed(Raw, BitsOf(type), Flag(tracked)));

    /// <summary>Takes what fits of the tracked components that have gone, oldest first.</summary>
    /// <param name="type">A tracked type.</param>
    /// <param name="into">Gets their transient fields, and zeros in the rest.</param>
    /// <param name="objects">Null, or as much room for the handle that the object of each had.</param>
    /// <returns>How many it took. If that fills the array, more may be waiting.</returns>
    public int TakeDestroyed<T>(DataId<T> type, T[] into, Handle[]? objects = null) where T : unmanaged
    {
        int capacity = Required(into).Length;
        if (objects?.Length < capacity) throw new ArgumentException($"It needs room for {capacity}.", nameof(objects));
        nuint count;
        fixed (T* values = into)
        fixed (Handle* handles = objects)
            Check(pf_collection_take_destroyed(
                Raw, BitsOf(type), values, Kind<T>.Size, (ulong*)handles, (nuint)capacity, &count));
        return Length(count);
    }

    private void Spawn(Prefab prefab, InitialValues? values, SceneObject? parent, int count, ulong* roots)
    {
        using var lent = new InitialValues.Loan(values, Types, count);
        Check(pf_prefab_spawn(
            Required(prefab).Raw, Raw, SceneObject.BitsOf(parent), lent.Items, lent.Count, (nuint)count, roots));
    }
}
