#pragma warning disable CS0169, CS0649 // The library fills the fields of these structs.

namespace Prefabric;

/// <summary>An object as a renderer wants it.</summary>
public readonly struct Placed
{
    private readonly Mat4 world;
    private readonly Handle handle;
    private readonly uint shown;
    private readonly uint reserved;

    /// <summary>Its world matrix.</summary>
    public Mat4 World => world;
    /// <summary>The object.</summary>
    public Handle Object => handle;
    /// <summary>Whether it and all its ancestors are visible.</summary>
    public bool IsShown => shown != 0;
}

/// <summary>How one object or component differs from what the last poll left you with.</summary>
public readonly struct ChangeEvent
{
    private readonly Handle handle;
    private readonly ChangeFlags what;
    private readonly uint reserved;

    /// <summary>The object or component; null for a change to the collection's roots.</summary>
    public Handle Handle => handle;
    /// <summary>What changed. Later versions may set more bits.</summary>
    public ChangeFlags What => what;
}

// These fill what fits of the caller's array, return the full number, and allocate nothing.
public sealed unsafe partial class Collection
{
    /// <summary>
    /// Fills what fits with <paramref name="top"/> and its descendants, or with every object. Returns the full number.
    /// </summary>
    public int ReadObjects(Handle[] into, SceneObject? top = null)
    {
        nuint count;
        fixed (Handle* start = Required(into))
            Check(pf_collection_objects(Raw, SceneObject.BitsOf(top), (ulong*)start, (nuint)into.Length, &count));
        return Length(count);
    }

    /// <summary>
    /// Fills what fits with the children of <paramref name="parent"/>, or with the roots. Returns the full number.
    /// </summary>
    public int ReadChildren(Handle[] into, SceneObject? parent = null)
    {
        nuint count;
        fixed (Handle* start = Required(into))
            Check(pf_object_children(Raw, SceneObject.BitsOf(parent), (ulong*)start, (nuint)into.Length, &count));
        return Length(count);
    }

    /// <summary>As <see cref="ReadObjects"/>, with each one's world matrix and effective visibility.</summary>
    public int ReadWorld(Placed[] into, SceneObject? top = null)
    {
        nuint count;
        fixed (Placed* start = Required(into))
            Check(pf_collection_world(
                Raw, SceneObject.BitsOf(top), (pf_placed*)start, (nuint)sizeof(Placed), (nuint)into.Length, &count));
        return Length(count);
    }

    /// <summary>Switches events on or off. The first poll after switching on reports everything as created.</summary>
    public void EnableEvents(bool enabled = true) => Check(pf_events_enable(Raw, Flag(enabled)));

    /// <summary>
    /// Takes the events that fit, and returns the number that were waiting. The rest wait for the next poll.
    /// </summary>
    public int PollEvents(ChangeEvent[] into)
    {
        nuint count;
        fixed (ChangeEvent* start = Required(into))
            Check(pf_events_poll(Raw, (pf_event*)start, (nuint)sizeof(ChangeEvent), (nuint)into.Length, &count));
        return Length(count);
    }

    /// <summary>
    /// Opens every component of one type. Edits that would move them fail until the view is disposed.
    /// </summary>
    public View<T> OpenView<T>(bool writable = false) where T : unmanaged
    {
        LayoutCheck<T>.Against(this);
        Check(pf_view_open(Raw, Kind<T>.Name, Kind<T>.Size, Flag(writable, PF_VIEW_WRITE), out pf_view view));
        return new View<T>(view, writable);
    }

    /// <summary>Makes a query, to be opened each frame. With no term, every object matches.</summary>
    public Query CreateQuery(params Term[] terms) => new(this, terms, includeDisabled: false);

    /// <summary>Makes a query that may also match the objects that are switched off.</summary>
    public Query CreateQuery(bool includeDisabled, params Term[] terms) => new(this, terms, includeDisabled);
}
